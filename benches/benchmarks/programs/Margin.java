import java.io.*;

public class Margin {
    public static void main(String[] args) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));
        StringBuilder out = new StringBuilder();
        for (int cases = next(in); cases > 0; cases--) {
            int n = next(in);
            int[] values = new int[n];
            for (int i = 0; i < n; i++) values[i] = next(in);
            long afterOne = values[n - 1], afterTwo = 0;
            for (int i = n - 2; i >= 0; i--) {
                long gap = Math.max(values[i] - afterOne, (long) values[i] + values[i + 1] - afterTwo);
                afterTwo = afterOne;
                afterOne = gap;
            }
            out.append(afterOne).append('\n');
        }
        System.out.print(out);
    }

    static int next(StreamTokenizer in) throws IOException {
        in.nextToken();
        return (int) in.nval;
    }
}
