// In a package of its own, so that a solution's class named `Number` or `Class` is not taken for the JDK's.
package counterplay;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;

/**
 * Calls a method for each case on standard input. Arguments: CLASS METHOD RESULT PARAMETER_TYPES... The result is a
 * type, after `POSITION:` where a parameter is changed in place.
 */
final class CounterplayDriver {
    private static byte[] input;
    private static int position;

    public static void main(String[] args) throws Throwable {
        java.io.OutputStream results = new FileOutputStream(FileDescriptor.out);
        System.setOut(System.err);
        input = System.in.readAllBytes();
        position = 0;
        Class<?> owner = Class.forName(args[0]);
        Method method = find(owner, args[1], args.length - 3);
        Type[] types = method.getGenericParameterTypes();
        String[] printed = args[2].split(":");
        boolean[] takesLongs = new boolean[types.length];
        for (int i = 0; i < types.length; i++) {
            takesLongs[i] = types[i].getTypeName().toLowerCase().contains("long");
        }
        for (long cases = readLong(); cases > 0; cases--) {
            Object[] values = new Object[types.length];
            for (int i = 0; i < types.length; i++) values[i] = read(args[3 + i], types[i], takesLongs[i]);
            try {
                Object result = method.invoke(Modifier.isStatic(method.getModifiers()) ? null : create(owner), values);
                if (printed.length > 1) result = values[Integer.parseInt(printed[0])];
                StringBuilder line = new StringBuilder();
                show(line, printed[printed.length - 1], result);
                results.write(line.append('\n').toString().getBytes("UTF-8"));
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        }
        System.exit(0);
    }

    private static Method find(Class<?> owner, String name, int parameters) throws Exception {
        Method found = null;
        for (Method method : owner.getDeclaredMethods()) {
            boolean fits = method.getName().equals(name) && method.getParameterCount() == parameters;
            if (fits && (found == null || Modifier.isPublic(method.getModifiers()))) found = method;
        }
        if (found == null) throw new NoSuchMethodException(name + " must take " + parameters + " parameter(s)");
        found.setAccessible(true);
        return found;
    }

    private static Object create(Class<?> type) throws Exception {
        boolean isInner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
        Constructor<?> constructor =
            isInner ? type.getDeclaredConstructor(type.getEnclosingClass()) : type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return isInner ? constructor.newInstance(create(type.getEnclosingClass())) : constructor.newInstance();
    }

    private static Object read(String kind, Type type, boolean asLong) throws Exception {
        if (kind.equals("Int") || kind.equals("Long")) return asLong ? (Object) readLong() : (Object) (int) readLong();
        if (kind.equals("Bool")) return "tT1".indexOf(readToken().charAt(0)) >= 0;
        if (kind.equals("Double")) return Double.valueOf(readToken());
        if (kind.equals("String")) return unquoted(readToken());
        if (kind.equals("Char")) return unquoted(readToken()).charAt(0);
        if (kind.endsWith("Node")) return readNodes(erased(type), links(kind));
        int length = (int) readLong();
        if (type == int[].class) {
            int[] values = new int[length];
            for (int i = 0; i < length; i++) values[i] = (int) readLong();
            return values;
        }
        String element = inner(kind);
        Type elementType = elementOf(type);
        ArrayList<Object> list = new ArrayList<>(length);
        for (int i = 0; i < length; i++) list.add(read(element, elementType, asLong));
        if (!erased(type).isArray()) return list;
        Object array = Array.newInstance(erased(elementType), length);
        for (int i = 0; i < length; i++) Array.set(array, i, list.get(i));
        return array;
    }

    private static String inner(String kind) {
        return kind.replace("Array", "").replace("Grid", "Array");
    }

    private static Type elementOf(Type type) {
        if (type instanceof ParameterizedType) return ((ParameterizedType) type).getActualTypeArguments()[0];
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        return erased(type).isArray() ? erased(type).getComponentType() : Object.class;
    }

    private static Class<?> erased(Type type) {
        if (type instanceof ParameterizedType) return erased(((ParameterizedType) type).getRawType());
        if (type instanceof GenericArrayType) return Array.newInstance(erased(elementOf(type)), 0).getClass();
        return type instanceof Class ? (Class<?>) type : Object.class;
    }

    private static String[] links(String kind) {
        return kind.equals("ListNode") ? new String[] {"next"} : new String[] {"left", "right"};
    }

    /** Looks in the classes above too, as a solution may return a subclass of its node. */
    private static Field[] fields(Class<?> type, String... names) throws Exception {
        Field[] fields = new Field[names.length];
        try {
            for (int i = 0; i < names.length; i++) fields[i] = type.getDeclaredField(names[i]);
        } catch (NoSuchFieldException missing) {
            if (type.getSuperclass() == null) throw missing;
            return fields(type.getSuperclass(), names);
        }
        Field.setAccessible(fields, true);
        return fields;
    }

    /** The class may be the solution's own, so any constructor must do. */
    private static Object readNodes(Class<?> type, String[] names) throws Exception {
        Constructor<?> make = null;
        for (Constructor<?> other : type.getDeclaredConstructors()) {
            if (make == null || other.getParameterCount() < make.getParameterCount()) make = other;
        }
        make.setAccessible(true);
        Object[] blanks = new Object[make.getParameterCount()];
        for (int i = 0; i < blanks.length; i++) {
            Class<?> wanted = make.getParameterTypes()[i];
            Object zero = Array.get(Array.newInstance(wanted, 1), 0);
            blanks[i] = wanted == type.getEnclosingClass() ? create(wanted) : zero;
        }
        Field value = fields(type, "val")[0];
        Field[] links = fields(type, names);
        ArrayList<Object> nodes = new ArrayList<>();
        for (int place = -1, end = (int) readLong() - 1; place < end; place++) {
            String token = readToken();
            if (token.equals("null")) continue;
            Object node = make.newInstance(blanks);
            value.set(node, Integer.valueOf(token));
            nodes.add(node);
            if (place >= 0) links[place % links.length].set(nodes.get(place / links.length), node);
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    private static void showNodes(StringBuilder line, String[] names, Object first) throws Exception {
        Field value = fields(first.getClass(), "val")[0];
        Field[] links = fields(first.getClass(), names);
        IdentityHashMap<Object, Object> seen = new IdentityHashMap<>();
        ArrayList<Object> nodes = new ArrayList<>();
        nodes.add(first);
        int length = 0;
        for (int i = 0; i < nodes.size(); i++) {
            Object node = nodes.get(i);
            if (node == null) continue;
            if (seen.put(node, node) != null) {
                line.append("cycle");
                return;
            }
            for (Field link : links) nodes.add(link.get(node));
            length = i + 1;
        }
        line.append(length);
        for (Object node : nodes.subList(0, length)) line.append(' ').append(node == null ? null : value.get(node));
    }

    private static void show(StringBuilder line, String kind, Object value) throws Exception {
        if (value instanceof java.util.Collection) value = ((java.util.Collection<?>) value).toArray();
        if (value == null) {
            line.append(kind.endsWith("Node") ? "0" : "null");
        } else if (kind.endsWith("Node")) {
            showNodes(line, links(kind), value);
        } else if (value.getClass().isArray()) {
            String element = inner(kind);
            line.append(Array.getLength(value));
            for (int i = 0; i < Array.getLength(value); i++) show(line.append(' '), element, Array.get(value, i));
        } else if (kind.equals("Double") && value instanceof Number) {
            line.append(String.format(java.util.Locale.ROOT, "%.9f", ((Number) value).doubleValue()));
        } else if (kind.equals("Char") || kind.equals("String")) {
            showQuoted(line, value.toString());
        } else if (kind.equals("Bare") && !isToken(value.toString())) {
            line.append('\t').append(value).append('\t');
        } else {
            line.append(value);
        }
    }

    private static boolean isToken(String text) {
        for (int i = 0; i < text.length(); i++) if (text.charAt(i) <= ' ') return false;
        return !text.isEmpty();
    }

    private static boolean isQuoted(String text) {
        return text.equals("\"\"") || text.startsWith("\"") && text.endsWith("\"") && text.contains("\\u00");
    }

    private static String unquoted(String token) {
        if (!isQuoted(token)) return token;
        StringBuilder text = new StringBuilder();
        for (int i = 1; i < token.length() - 1; i += token.charAt(i) == '\\' ? 6 : 1) {
            text.append(token.charAt(i) == '\\' ? (char) Integer.parseInt(token, i + 2, i + 6, 16) : token.charAt(i));
        }
        return text.toString();
    }

    private static void showQuoted(StringBuilder line, String text) {
        if (isToken(text) && !isQuoted(text)) {
            line.append(text);
            return;
        }
        line.append('"');
        for (char symbol : text.toCharArray()) {
            if (symbol > ' ' && symbol != '"' && symbol != '\\') line.append(symbol);
            else line.append("\\u00").append(symbol / 16).append(Character.forDigit(symbol % 16, 16));
        }
        line.append('"');
    }

    /** Moves past the next token, and gives its start. */
    private static int skipToken() {
        while (position < input.length && (input[position] & 255) <= ' ') position++;
        int start = position;
        while (position < input.length && (input[position] & 255) > ' ') position++;
        return start;
    }

    private static String readToken() throws Exception {
        int start = skipToken();
        return new String(input, start, position - start, "UTF-8");
    }

    private static long readLong() {
        int start = skipToken();
        long value = 0;
        for (int i = input[start] < '0' ? start + 1 : start; i < position; i++) value = value * 10 + (input[i] - '0');
        return input[start] == '-' ? -value : value;
    }
}
