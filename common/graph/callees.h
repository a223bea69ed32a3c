// Calls whose callee has no record under the name, file and object that the call gives. Profilers
// leave a callee's file out, spell its name in another way, or write no cost lines for it.
#ifndef GRAPH_CALLEES_H
#define GRAPH_CALLEES_H

#include "graph/call_graph.h"

// What the file says of the sum of its self costs.
enum callees_evidence {
    CALLEES_ADD_NOTHING, // it is the total; or records are lost, whose callees have that cost
    CALLEES_NO_TOTAL,
    CALLEES_COST_MISSING // the total is larger
};

// Ends the looking up of nodes and calls. Points such calls at the records that they mean, so that
// no cost counts twice. A node that is left without cost lines gets what its calls say, if
// `evidence` allows. Drops the nodes that nothing then refers to, which renumbers the others.
// Fails, in silence, if the total does not fit.
bool callees_resolve(struct call_graph *graph, enum callees_evidence evidence);

#endif
