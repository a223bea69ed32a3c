// In VisualVM's package, since only there can samples be made up.
package org.graalvm.visualvm.lib.jfluid.results.cpu;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.zip.*;
import org.graalvm.visualvm.lib.jfluid.results.CCTNode;
import org.graalvm.visualvm.lib.jfluid.results.cpu.StackTraceSnapshotBuilder.SampledThreadInfo;

/**
 * VisualVM's own classes as a filter.
 * "show" prints the call tree of the snapshot on stdin, as the window names it, with self times.
 * "classes" and "packages" print it grouped by those.
 * "hot" prints its hot spots, with hits. "write" writes a snapshot from made-up samples.
 */
public class Snapshots {
    static final PrintStream OUT = new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
    static final int METHODS = CPUResultsSnapshot.METHOD_LEVEL_VIEW;

    static CPUResultsSnapshot read() throws IOException {
        DataInputStream file = new DataInputStream(System.in);
        file.readNBytes(16);
        int packedSize = file.readInt();
        int size = file.readInt();
        byte[] body = new InflaterInputStream(new ByteArrayInputStream(file.readNBytes(packedSize))).readAllBytes();
        file.readNBytes(file.readInt());
        file.readUTF();
        if (body.length != size || file.read() != -1) throw new IOException("a length is wrong");
        CPUResultsSnapshot snapshot = new CPUResultsSnapshot();
        snapshot.readFromStream(new DataInputStream(new ByteArrayInputStream(body)));
        return snapshot;
    }

    static void show(PrestimeCPUCCTNode node, String path) {
        CCTNode[] children = node.getChildren();
        if (children == null || children.length == 0) {
            if (node.getTotalTime0() > 0) OUT.println(path + " " + node.getTotalTime0());
            return;
        }
        for (CCTNode each : children) {
            PrestimeCPUCCTNode child = (PrestimeCPUCCTNode) each;
            show(child, child.isSelfTimeNode() ? path : (path.isEmpty() ? "" : path + ";") + child.getNodeName());
        }
    }

    static SampledThreadInfo[] sample(long cpuMillis, String... methods) {
        StackTraceElement[] stack = new StackTraceElement[methods.length];
        for (int i = 0; i < methods.length; i++) stack[i] = new StackTraceElement("shop.Cart", methods[i], "Cart.java", 1);
        return new SampledThreadInfo[] {
            new SampledThreadInfo("packer", 7, Thread.State.RUNNABLE, stack, cpuMillis * 1_000_000, null)};
    }

    /** total() runs 30 ms with 10 of CPU time, and then main() itself 20 ms with 5. */
    static void write() throws Exception {
        StackTraceSnapshotBuilder builder = new StackTraceSnapshotBuilder();
        builder.addStacktrace(sample(0, "total", "main"), 1_000_000_000L);
        builder.addStacktrace(sample(10, "main"), 1_030_000_000L);
        builder.addStacktrace(sample(15, "main"), 1_050_000_000L);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        DataOutputStream body = new DataOutputStream(new DeflaterOutputStream(packed));
        builder.createSnapshot(0).writeToStream(body);
        body.close();
        DataOutputStream file = new DataOutputStream(OUT);
        file.writeBytes("nBpRoFiLeR\1\2");
        for (int number : new int[] {1, packed.size(), body.size()}) file.writeInt(number);
        packed.writeTo(file);
        file.writeInt(0);
        file.writeUTF("");
    }

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("write")) {
            write();
        } else if (arguments[0].equals("show")) {
            show(read().getRootNode(METHODS), "");
        } else if (arguments[0].equals("classes")) {
            show(read().getRootNode(CPUResultsSnapshot.CLASS_LEVEL_VIEW), "");
        } else if (arguments[0].equals("packages")) {
            show(read().getRootNode(CPUResultsSnapshot.PACKAGE_LEVEL_VIEW), "");
        } else {
            FlatProfileContainer hot = read().getFlatProfile(-1, METHODS);
            for (int row = 0; row < hot.getNRows(); row++)
                OUT.println(hot.getMethodNameAtRow(row) + " " + hot.getNInvocationsAtRow(row));
        }
        OUT.flush();
    }
}
