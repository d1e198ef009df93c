// In a package of its own, so that a solution's class named `Number` or `Class` is not taken for the JDK's.
package counterplay;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Calls a method for each case on standard input. Arguments: CLASS METHOD RESULT_TYPE PARAMETER_TYPES... */
final class CounterplayDriver {
    private static byte[] input;
    private static int position;

    public static void main(String[] args) throws Throwable {
        FileOutputStream results = new FileOutputStream(FileDescriptor.out);
        System.setOut(System.err);
        input = System.in.readAllBytes();
        Class<?> owner = Class.forName(args[0]);
        Method method = find(owner, args[1], args.length - 3);
        Class<?>[] types = method.getParameterTypes();
        boolean[] takesLongs = new boolean[types.length];
        for (int i = 0; i < types.length; i++) {
            takesLongs[i] = method.getGenericParameterTypes()[i].getTypeName().toLowerCase().contains("long");
        }
        for (long cases = readLong(); cases > 0; cases--) {
            Object[] values = new Object[types.length];
            for (int i = 0; i < types.length; i++) values[i] = read(args[3 + i], types[i], takesLongs[i]);
            try {
                Object result = method.invoke(Modifier.isStatic(method.getModifiers()) ? null : create(owner), values);
                results.write((show(args[2], result) + "\n").getBytes("UTF-8"));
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

    private static Object read(String kind, Class<?> type, boolean asLong) throws Exception {
        if (kind.equals("Bool")) return "tT1".indexOf(readToken().charAt(0)) >= 0;
        if (kind.equals("Double")) return Double.valueOf(readToken());
        if (kind.equals("String")) return readToken();
        if (!kind.endsWith("Array")) return asLong ? (Object) readLong() : (Object) (int) readLong();
        int length = (int) readLong();
        if (type == int[].class) {
            int[] values = new int[length];
            for (int i = 0; i < length; i++) values[i] = (int) readLong();
            return values;
        }
        String element = kind.substring(0, kind.length() - "Array".length());
        java.util.ArrayList<Object> list = new java.util.ArrayList<>(length);
        for (int i = 0; i < length; i++) list.add(read(element, null, asLong));
        if (!type.isArray()) return list;
        Object array = Array.newInstance(type.getComponentType(), length);
        for (int i = 0; i < length; i++) Array.set(array, i, list.get(i));
        return array;
    }

    private static String show(String kind, Object value) {
        if (value instanceof java.util.Collection) value = ((java.util.Collection<?>) value).toArray();
        if (value != null && value.getClass().isArray()) {
            StringBuilder line = new StringBuilder().append(Array.getLength(value));
            for (int i = 0; i < Array.getLength(value); i++) line.append(' ').append(Array.get(value, i));
            return line.toString();
        }
        if (kind.equals("Double") && value instanceof Number) {
            return String.format(java.util.Locale.ROOT, "%.9f", ((Number) value).doubleValue());
        }
        return String.valueOf(value);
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
