package counterplay;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;

/**
 * Runs a Java program once for each try, as src/language/sweep/protocol.rs describes. Arguments: the program's class,
 * and its own arguments. The tries share this process, so one that cannot be stopped ends it.
 */
public final class CounterplaySweep {
    private static final int MAX_SITES = 4096;
    /** Loading classes and collecting garbage are no part of a try's time. */
    private static final long SPARE_NANOS = 400_000_000;
    private static final Error STOP = new Error();
    private static final byte[] coverage = new byte[MAX_SITES];
    private static final HashMap<String, byte[]> classFiles = new HashMap<>();

    public static int change;
    private static int chosenSite;
    private static int steps;
    private static int allowedSteps;
    private static Integer status;
    private static volatile long deadline = Long.MAX_VALUE;

    private CounterplaySweep() {}

    public static boolean at(int site) {
        if (++steps > allowedSteps || status != null) exit(1);
        coverage[site] = 1;
        return site == chosenSite;
    }

    public static void exit(int code) {
        if (status == null) status = code;
        throw STOP;
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer request = ByteBuffer.wrap(System.in.readAllBytes()).order(ByteOrder.LITTLE_ENDIAN);
        OutputStream replies = new FileOutputStream(FileDescriptor.out);
        Thread watch = new Thread(new Watch());
        watch.setDaemon(true);
        watch.start();
        Loader loader = null;
        byte[] input = {};
        while (request.hasRemaining()) {
            if (request.getInt() != 0) request.get(input = new byte[request.getInt()]);
            allowedSteps = request.getInt();
            long nanos = request.getInt() * 1000L;
            Output output = new Output(request.getInt());
            boolean isChanged = request.getInt() != 0;
            chosenSite = isChanged ? request.getInt() : -1;
            change = isChanged ? request.getInt() : -1;

            steps = 0;
            status = null;
            Arrays.fill(coverage, (byte) 0);
            System.setIn(new ByteArrayInputStream(input));
            System.setOut(new PrintStream(output, false, "UTF-8"));
            if (loader == null || loader.keepsState()) loader = new Loader();
            deadline = System.nanoTime() + nanos + SPARE_NANOS;
            run(loader, args);
            deadline = Long.MAX_VALUE;

            int sites = isChanged ? 0 : MAX_SITES;
            ByteBuffer reply = ByteBuffer.allocate(20 + sites + output.size()).order(ByteOrder.LITTLE_ENDIAN);
            reply.putInt(status == 0 ? 1 : 0).putInt(steps).putInt(0).putInt(sites).put(coverage, 0, sites);
            replies.write(reply.putInt(output.size()).put(output.toByteArray()).array());
        }
        Runtime.getRuntime().halt(0);
    }

    private static void run(Loader loader, String[] args) {
        try {
            Method main = loader.loadClass(args[0]).getDeclaredMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
            Thread[] threads = new Thread[Thread.activeCount()];
            for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
                if (threads[i] != Thread.currentThread() && !threads[i].isDaemon()) threads[i].join();
            }
            if (status == null) status = 0;
        } catch (InvocationTargetException | LinkageError thrown) {
            if (status == null) status = 1;
        } catch (ReflectiveOperationException | InterruptedException broken) {
            status = 1;
        }
    }

    private static final class Watch implements Runnable {
        @Override
        public void run() {
            while (System.nanoTime() < deadline) java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
            Runtime.getRuntime().halt(1);
        }
    }

    private static final class Output extends ByteArrayOutputStream {
        private final int room;

        Output(int room) {
            this.room = room;
        }

        @Override
        public synchronized void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            if (size() + length >= room) exit(1);
            super.write(bytes, start, length);
        }
    }

    /** Loads the program's classes anew, so that their static fields start again. */
    private static final class Loader extends ClassLoader {
        private final ArrayList<Class<?>> loaded = new ArrayList<>();

        Loader() {
            super(getPlatformClassLoader());
        }

        boolean keepsState() {
            for (Class<?> type : loaded) {
                if (type.getName().startsWith("counterplay.")) continue;
                for (Field field : type.getDeclaredFields()) {
                    boolean isConstant = Modifier.isFinal(field.getModifiers()) && field.getType().isPrimitive();
                    if (Modifier.isStatic(field.getModifiers()) && !isConstant) return true;
                }
            }
            return false;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(CounterplaySweep.class.getName())) return CounterplaySweep.class;
            if (!classFiles.containsKey(name)) {
                try (InputStream file = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
                    if (file == null) throw new ClassNotFoundException(name);
                    classFiles.put(name, file.readAllBytes());
                } catch (IOException unreadable) {
                    throw new ClassNotFoundException(name, unreadable);
                }
            }
            byte[] bytes = classFiles.get(name);
            loaded.add(defineClass(name, bytes, 0, bytes.length));
            return loaded.get(loaded.size() - 1);
        }
    }
}
