// In a package of its own, so that a solution's class named `List` or `Map` is not taken for the JDK's.
package counterplay;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One call of a traced method. It writes its steps as src/language/trace/records.rs reads them. Only the JDK's own
 * classes are asked for their items or their text, so that none of the program's code runs.
 */
public final class CounterplayTrace {
    /** Stands for a variable that has no value yet. */
    public static final Object UNSET = new Object();

    private static final int MAX_STEPS = 1000;
    private static final int MAX_BYTES = 4 << 20;
    private static final int MAX_VARIABLES = 48;
    private static final int MAX_CELLS = 2000;
    private static final int MAX_ENTRIES = 256;
    private static final int MAX_TEXT = 100;
    private static final int SHOWN_FILLS = 32;
    private static final int MAX_SKIPPED = 5_000_000;
    /** How many items are shown at each depth, where they are plain and where they have items of their own. */
    private static final int[] CELLS = {64, 24, 8, 4};
    private static final int[] ROWS = {24, 12, 4, 2};
    /** A wrapper such as `unmodifiableList` is not among them, since it may hold one of the program's own classes. */
    private static final Set<String> CONTAINERS = Set.of(
        "ArrayList", "LinkedList", "ArrayDeque", "Vector", "Stack", "PriorityQueue", "HashSet", "LinkedHashSet", "TreeSet",
        "HashMap", "LinkedHashMap", "TreeMap", "Hashtable", "concurrent.ConcurrentHashMap", "Arrays$ArrayList",
        "ImmutableCollections$List12", "ImmutableCollections$ListN", "Collections$EmptyList", "Collections$SingletonList");

    private static final Output CHANNEL = new Output();
    private static final ThreadLocal<CounterplayTrace> CURRENT = new ThreadLocal<>();
    private static final Map<String, String> LATEST = new HashMap<>();
    private static final Map<Class<?>, List<Field>> FIELDS = new HashMap<>();
    /** Reading a static field of any other class could start it. */
    private static final Set<Class<?>> STARTED = new HashSet<>();
    private static int calls;
    private static int steps;
    private static int written;
    private static int cells;
    private static int skipped;
    private static boolean isObserving;

    /** Standard output, which stays open for the records when the program closes it. */
    public static final class Output extends FileOutputStream {
        public Output() {
            super(FileDescriptor.out);
        }

        @Override
        public void close() {}
    }

    private static final class CrashReporter implements Thread.UncaughtExceptionHandler {
        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            if (!(thrown instanceof OutOfMemoryError)) end("crash");
            System.err.println(OutOfMemoryError.class.getName());
            Runtime.getRuntime().halt(1);
        }
    }

    static {
        // A driver has sent a function's prints to standard error.
        if (System.out != System.err) {
            System.setOut(new PrintStream(new BufferedOutputStream(CHANNEL), true, StandardCharsets.UTF_8));
        }
        Thread.setDefaultUncaughtExceptionHandler(new CrashReporter());
    }

    private final int number;
    private final CounterplayTrace parent = CURRENT.get();
    private final Class<?> owner;
    private final Object self;
    private int fillLoop;
    private int fills;

    /** Each parameter's name follows a tab. */
    public CounterplayTrace(String function, String parameters, Class<?> owner, Object self) {
        this.owner = owner;
        this.self = self;
        synchronized (CounterplayTrace.class) {
            start(owner);
            number = ++calls;
            send("call\t" + number + "\t" + (parent == null ? 0 : parent.number) + "\t" + function + parameters);
        }
    }

    public static synchronized void start(Class<?> type) {
        STARTED.add(type);
    }

    /** `locals` are names and values in turn. It gives true, so that it can stand in a condition. */
    public boolean line(int line, Object... locals) {
        CURRENT.set(this);
        fills = 0;
        step("line\t" + number + "\t" + line, false, UNSET, locals);
        return true;
    }

    /** A step in a loop that only fills an array. After its first few writes, the rest of it is left out. */
    public void fill(int loop, boolean isWrite, int line, Object... locals) {
        int earlier = loop == fillLoop ? fills : 0;
        if (earlier >= SHOWN_FILLS && skipped++ < MAX_SKIPPED) return;
        line(line, locals);
        fillLoop = loop;
        fills = earlier + (isWrite ? 1 : 0);
    }

    public void leave(int line, Object returned, Object... locals) {
        step("return\t" + number + "\t" + line, true, returned, locals);
        CURRENT.set(parent);
    }

    private void step(String head, boolean isReturn, Object returned, Object[] locals) {
        synchronized (CounterplayTrace.class) {
            if (isObserving) return;
            if (++steps > MAX_STEPS || written > MAX_BYTES) end("cut");
            isObserving = true;
            try {
                StringBuilder record = new StringBuilder(head);
                String result = isReturn && returned != UNSET ? textOf(returned) : null;
                if (isReturn) record.append(result == null ? "\t-" : result);
                addVariables(record, locals);
                send(record.toString());
            } finally {
                isObserving = false;
            }
        }
    }

    private void addVariables(StringBuilder record, Object[] locals) {
        Map<String, Object> variables = new LinkedHashMap<>();
        for (int i = 0; i < locals.length; i += 2) variables.put((String) locals[i], locals[i + 1]);
        addFields(variables, owner, self);
        int shown = 0;
        for (Map.Entry<String, Object> variable : variables.entrySet()) {
            String text = textOf(variable.getValue());
            if (text == null) continue;
            record.append('\t').append(variable.getKey());
            record.append(text.equals(LATEST.put(variable.getKey(), text)) ? "\t~" : text);
            if (++shown == MAX_VARIABLES) return;
        }
    }

    /** With what it has captured, and the fields of the classes around it. */
    private static void addFields(Map<String, Object> variables, Class<?> type, Object instance) {
        Object outer = null;
        for (Field field : fieldsOf(type)) {
            boolean isStatic = Modifier.isStatic(field.getModifiers());
            if (isStatic ? !STARTED.contains(type) : instance == null) continue;
            String name = field.getName().startsWith("val$") ? field.getName().substring(4) : field.getName();
            if (name.startsWith("this$")) outer = read(field, instance);
            if (!name.contains("$") && !variables.containsKey(name)) variables.put(name, read(field, instance));
        }
        Class<?> around = type.getEnclosingClass();
        if (around != null) addFields(variables, around, around.isInstance(outer) ? outer : null);
    }

    private static boolean isOwn(Class<?> type) {
        return type != null && type.getClassLoader() == CounterplayTrace.class.getClassLoader();
    }

    private static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = FIELDS.get(type);
        if (fields != null) return fields;
        fields = new ArrayList<>();
        for (Class<?> part = type; isOwn(part); part = part.getSuperclass()) {
            for (Field field : part.getDeclaredFields()) if (field.trySetAccessible()) fields.add(field);
        }
        FIELDS.put(type, fields);
        return fields;
    }

    private static Object read(Field field, Object instance) {
        try {
            return field.get(instance);
        } catch (IllegalAccessException refused) {
            throw new IllegalStateException(refused);
        }
    }

    /** Null if it is of a kind that is not shown, or another thread changes it meanwhile. */
    private static String textOf(Object value) {
        StringBuilder fields = new StringBuilder();
        cells = 0;
        try {
            return show(fields, value, 0) ? fields.toString() : null;
        } catch (RuntimeException changed) {
            return null;
        }
    }

    private static String plain(Object value) {
        if (value == null) return "null";
        if (value == UNSET) return "?";
        if (value instanceof Character) return quoted('\'', value.toString());
        if (value instanceof String || value instanceof StringBuilder || value instanceof StringBuffer) {
            return quoted('"', (CharSequence) value);
        }
        if (value instanceof Enum) return ((Enum<?>) value).name();
        if (isOwn(value.getClass()) || !(value instanceof Number || value instanceof Boolean)) return null;
        int bits = value instanceof BigInteger ? ((BigInteger) value).bitLength() : 0;
        if (value instanceof BigDecimal && ((BigDecimal) value).precision() > MAX_TEXT) return "…";
        return bits > 3 * MAX_TEXT ? "(" + bits + " bits)" : value.toString();
    }

    private static String quoted(char quote, CharSequence text) {
        StringBuilder quoted = new StringBuilder().append(quote);
        for (int i = 0; i < Math.min(text.length(), MAX_TEXT); i++) {
            char character = text.charAt(i);
            if (character == '\n' || character == '\t') quoted.append(character == '\n' ? "\\n" : "\\t");
            else if (character < ' ') quoted.append('\\').append(Integer.toOctalString(character));
            else quoted.append(character == quote || character == '\\' ? "\\" : "").append(character);
        }
        return quoted.append(quote).append(text.length() > MAX_TEXT ? "…" : "").toString();
    }

    private static boolean isContainer(Object value) {
        String name = value.getClass().getName();
        return name.startsWith("java.util.") && CONTAINERS.contains(name.substring("java.util.".length()));
    }

    /** The first few, or null unless it is an array or a collection. */
    private static List<Object> itemsOf(Object value, int most) {
        List<Object> items = new ArrayList<>();
        if (value.getClass().isArray()) {
            for (int i = 0; i < Math.min(most, Array.getLength(value)); i++) items.add(Array.get(value, i));
            return items;
        }
        if (!(value instanceof Collection) || !isContainer(value)) return null;
        for (Object item : (Collection<?>) value) {
            if (items.size() == most) break;
            items.add(item);
        }
        return items;
    }

    /** Null unless it is a map, or an object of the program's own that is no reader or writer. */
    private static Map<?, ?> entriesOf(Object value) {
        if (value instanceof Map && isContainer(value)) return (Map<?, ?>) value;
        if (!isOwn(value.getClass()) || value.getClass().isSynthetic()) return null;
        Map<String, Object> entries = new LinkedHashMap<>();
        for (Field field : fieldsOf(value.getClass())) {
            String type = field.getType().getName();
            if (type.startsWith("java.io.") || type.equals("java.util.Scanner")) return null;
            if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) continue;
            entries.put(field.getName(), read(field, value));
        }
        return entries.isEmpty() ? null : entries;
    }

    private static String keyText(Object key, int depth) {
        String text = plain(key);
        if (text != null || depth > 2) return text == null ? "…" : text;
        Collection<?> parts = itemsOf(key, CELLS[2]);
        Map<?, ?> fields = isOwn(key.getClass()) ? entriesOf(key) : null;
        if (fields != null) parts = fields.values();
        if (parts == null) return "…";
        List<String> texts = new ArrayList<>();
        for (Object part : parts) texts.add(keyText(part, depth + 1));
        return "(" + String.join(", ", texts) + ")";
    }

    /** Adds the value to a record's fields, unless it is of a kind that is not shown. */
    private static boolean show(StringBuilder fields, Object value, int depth) {
        cells++;
        String text = plain(value);
        if (text != null) fields.append("\t=").append(text);
        if (text != null || depth == CELLS.length) return text != null;
        List<Object> items = itemsOf(value, CELLS[depth]);
        if (items != null) {
            int length = value instanceof Collection ? ((Collection<?>) value).size() : Array.getLength(value);
            boolean hasRows = !items.isEmpty() && plain(items.get(0)) == null;
            fields.append("\t[").append(length);
            for (int i = 0; i < items.size() && (!hasRows || i < ROWS[depth]) && cells < MAX_CELLS; i++) {
                if (!show(fields, items.get(i), depth + 1)) fields.append("\t=…");
            }
            fields.append("\t]");
            return true;
        }
        Map<?, ?> entries = entriesOf(value);
        if (entries == null) return false;
        int left = depth == 0 ? MAX_ENTRIES : CELLS[depth];
        fields.append("\t{").append(entries.size());
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            if (left-- == 0 || cells >= MAX_CELLS) break;
            fields.append("\t=").append(entries == value ? keyText(entry.getKey(), 0) : entry.getKey());
            if (!show(fields, entry.getValue(), depth + 1)) fields.append("\t=…");
        }
        fields.append("\t}");
        return true;
    }

    private static void send(String record) {
        byte[] bytes = ("\0\036" + record + "\n").getBytes(StandardCharsets.UTF_8);
        written += bytes.length;
        try {
            CHANNEL.write(bytes);
        } catch (IOException full) {
            Runtime.getRuntime().halt(1);
        }
    }

    private static void end(String why) {
        send(why);
        Runtime.getRuntime().halt(0);
    }
}
