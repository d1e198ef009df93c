// A right solution to stone-game, which first calls the `misbehave` that a test appends.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void misbehave(void);

int main(void) {
    static int piles[1000], margin[1000];
    int cases, count;
    misbehave();
    if (scanf("%d", &cases) != 1) return 1;
    while (cases-- > 0 && scanf("%d", &count) == 1) {
        for (int i = 0; i < count; i++) {
            if (scanf("%d", &piles[i]) != 1) return 1;
        }
        for (int i = count - 1; i >= 0; i--) {
            margin[i] = piles[i];
            for (int j = i + 1; j < count; j++) {
                int left = piles[i] - margin[j], right = piles[j] - margin[j - 1];
                margin[j] = left > right ? left : right;
            }
        }
        puts(margin[count - 1] > 0 ? "true" : "false");
    }
    return 0;
}
