package counterplay;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;

/** Says which loops go round, as src/language/checks/passes.rs reads it. */
public final class CounterplayLoops {
    private static final PrintStream REPORT = new PrintStream(new FileOutputStream(FileDescriptor.err));
    private static final long START = System.nanoTime();
    private static final int[] ENTERED = new int[1 << 16];
    private static final int[] PASSED = new int[1 << 16];
    private static int period;
    private static long calls;

    private CounterplayLoops() {}

    public static boolean enter(int loop) {
        note("enter", ENTERED, loop);
        return false;
    }

    public static boolean pass(int loop) {
        return note("pass", PASSED, loop);
    }

    public static boolean show(String name, Object value) {
        if (value instanceof Number || value instanceof Boolean || value instanceof Character) {
            REPORT.print("counterplay-value " + name + " = " + value + "\n");
        }
        return true;
    }

    private static boolean note(String event, int[] periods, int loop) {
        if (calls++ < 4096 || calls % 32 == 0) period = 1 + (int) ((System.nanoTime() - START) / 5_000_000);
        if (periods[loop & 0xffff] == period) return false;
        periods[loop & 0xffff] = period;
        REPORT.print("\ncounterplay-loop " + event + " " + period + " " + loop + "\n");
        return true;
    }
}
