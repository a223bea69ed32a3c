package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Works for as many milliseconds as its argument says, or for 1000. */
public class Shop {
    static volatile long sink;
    static volatile Object kept;

    static long count(long times) {
        long sum = sink;
        for (long i = 0; i < times; i++)
            sum += (sum * 31 + i) % 7;
        return sum;
    }

    static long tax(long price) {
        return count(price * 3);
    }

    static long tax(int price) {
        return count(price);
    }

    // Its name has a letter past Latin-1, and one past 16 bits.
    static long \u03bb\ud835\udd5c(long price) {
        return count(price);
    }

    // The recorder keeps 64 frames.
    static long nest(int depth) {
        return depth == 0 ? count(100000) : nest(depth - 1) + 1;
    }

    static class Cart {
        final List<byte[]> items = new ArrayList<>();

        Cart() {
            for (int i = 0; i < 100; i++)
                items.add(new byte[2000]);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        long end = System.nanoTime() + (args.length > 0 ? Long.parseLong(args[0]) : 1000) * 1000000;
        LongUnaryOperator ship = price -> \u03bb\ud835\udd5c(price);
        Thread packer = new Thread(() -> {
            while (System.nanoTime() < end)
                sink = nest(100);
        }, "p\u00e4cker");
        packer.start();
        while (System.nanoTime() < end) {
            sink = tax(100000L) + tax(100000) + ship.applyAsLong(100000);
            kept = new Cart();
        }
        packer.join();
    }
}
