// One function, merged over all its stacks and lines, as two trees: its callers and its callees.
//
// A frame has the cost of the stacks that hold its path of calls, each stack once. For the direct
// callers and callees that is what collapsed-report --function shows. A recursive function's stack may
// hold several paths, so neighbours may add up to more than their parent. They then share its width.
//
// Where the file's tree is cut, the direct calls are taken from its list of calls, and so are still
// exact. What the tree lacks of such a call follows it as [left out].

import { LEFT_OUT, addCosts, excess } from './data.js';
import { NO_NODES, Tree } from './tree.js';

/** @import { Cost } from './data.js' */
/** @import { Profile } from './profile.js' */
/** @import { Branch, Frame } from './tree.js' */

class HalfSandwich extends Tree {
    /**
     * @param {Profile} profile
     * @param {keyof Cost} measure
     * @param {Branch} root
     * @param {Map<number, Cost>} calls by the function at their other end
     */
    constructor(profile, measure, root, calls) {
        super(profile, measure, root);
        this.names = profile.functionsByNode();
        this.calls = calls;
    }

    /**
     * @param {Frame} frame
     * @returns {Branch[]} those that the file's tree has
     */
    branchesOf(frame) {
        if (this.kind === 'callers')
            return this.callersOf(frame);
        const callees = Int32Array.from(this.calleesOf(frame)).sort();
        return this.splitByName(callees, callees);
    }

    /**
     * @param {Map<number, Branch>} branches of the root, by name
     */
    addCalls(branches) {
        const { profile, root } = this;
        branches.delete(LEFT_OUT);
        let known = profile.sumsOf(root.name).self;
        for (const [name, total] of this.calls)
            branches.set(name, { name, nodes: NO_NODES, reached: NO_NODES, ...branches.get(name), total });
        for (const { nodes, total } of branches.values())
            known = addCosts(known, total ?? profile.costOf(nodes, true));
        const unknown = excess(root.total, known);
        if (this.kind === 'callees')
            branches.set(LEFT_OUT, { name: LEFT_OUT, nodes: NO_NODES, reached: null, total: unknown });
    }

    /** @type {Tree['makeChildren']} */
    makeChildren(frame) {
        if (frame.name === LEFT_OUT)
            return [];
        const branches = new Map(this.branchesOf(frame).map(branch => [branch.name, branch]));
        if (this.profile.isCut && frame.depth === 0)
            this.addCalls(branches);
        if (this.profile.isCut && frame.depth === 1)
            this.addMissing(branches, frame);
        return this.fitChildren(frame, branches.values());
    }
}

class CallersTree extends HalfSandwich {
    /** @returns {'callers'} */
    get kind() {
        return 'callers';
    }

    /** @type {Tree['pathTo']} */
    pathTo(node, depth) {
        return this.namesFrom(node, depth + 1).slice(1);
    }
}

class CalleesTree extends HalfSandwich {
    /** @returns {'callees'} */
    get kind() {
        return 'callees';
    }
}

/**
 * @param {Profile} profile
 * @param {number} name of a function
 * @param {keyof Cost} measure
 * @returns {[Tree, Tree]} its callees and its callers
 */
export function makeSandwich(profile, name, measure) {
    const functions = profile.functionsByNode(), nodes = profile.nodes.filter(node => functions[node] === name);
    const root = { name, nodes, reached: nodes, total: profile.sumsOf(name).inclusive }, calls = profile.callsOf(name);
    /** @type {(own: 'caller' | 'callee', other: 'caller' | 'callee') => Map<number, Cost>} */
    const half = (own, other) => new Map(calls.filter(call => call[own] === name).map(it => [it[other], it.cost]));
    return [
        new CalleesTree(profile, measure, root, half('caller', 'callee')),
        new CallersTree(profile, measure, root, half('callee', 'caller')),
    ];
}
