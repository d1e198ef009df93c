#include <bits/stdc++.h>
using namespace std;
using Sum = long long;

int main() {
    ios::sync_with_stdio(false);
    int cases, n;
    for (cin >> cases; cases-- && cin >> n;) {
        vector<int> values(n);
        for (int &value : values) cin >> value;
        Sum afterOne = values[n - 1], afterTwo = 0;
        for (int i = n - 2; i >= 0; i--) {
            Sum gap = max(values[i] - afterOne, (Sum)values[i] + values[i + 1] - afterTwo);
            afterTwo = afterOne;
            afterOne = gap;
        }
        cout << afterOne << '\n';
    }
}
