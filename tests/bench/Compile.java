import javax.tools.ToolProvider;

/** Compiles one file again and again for ten seconds, which gives many deep and varied stacks. */
public class Compile {
    public static void main(String[] args) {
        for (long end = System.nanoTime() + 10_000_000_000L; System.nanoTime() < end;)
            ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", "classes", args[0]);
    }
}
