// The frames of one view of the profile: from the roots, or inverted. Each is made when it is first
// asked for, so a click costs what it shows and not what the profile holds.

import { ALL, LEFT_OUT, addCosts, excess } from './data.js';

/** @import { Cost } from './data.js' */
/** @import { Profile } from './profile.js' */

/**
 * @typedef {object} Frame
 * @property {Tree} tree
 * @property {number} name
 * @property {Frame | null} parent
 * @property {number} depth
 * @property {Int32Array} nodes of the profile whose cost it has, in rising order
 * @property {Int32Array | null} reached among callers: for each of those, the node that this frame is
 * @property {Cost} total
 * @property {number} weight what its width stands for
 * @property {boolean} folded
 * @property {Frame[] | null} children
 */

/** @typedef {Pick<Frame, 'name' | 'nodes' | 'reached'> & {total?: Cost}} Branch what a frame is made from */

export const NO_NODES = new Int32Array();

// The tree as the file has it. The other views extend this.
export class Tree {
    /**
     * @param {Profile} profile
     * @param {keyof Cost} measure which cost the widths show
     * @param {Branch} root
     */
    constructor(profile, measure, root = { name: ALL, nodes: profile.only(0), reached: null }) {
        this.profile = profile;
        this.measure = measure;
        /** @type {Int32Array} by node, the name under which it is merged */
        this.names = profile.name;
        // By name; all 0, but while splitByName counts.
        this.tally = new Int32Array(profile.names.length);
        // Whether the root's children have their whole cost even if the file's tree is cut.
        this.hasExactFirstRow = true;
        this.root = this.makeFrame(null, root);
    }

    /** @returns {'forward' | 'inverted' | 'callers' | 'callees'} */
    get kind() {
        return 'forward';
    }

    /** @returns {boolean} whether a frame has the cost beneath its nodes too */
    get isInclusive() {
        return this.kind !== 'inverted';
    }

    /**
     * @param {Frame | null} parent
     * @param {Branch} branch
     * @returns {Frame}
     */
    makeFrame(parent, { name, nodes, reached, total = this.profile.costOf(nodes, this.isInclusive) }) {
        return {
            tree: this, name, parent, depth: parent ? parent.depth + 1 : 0, nodes, reached, total,
            weight: Number(total[this.measure]), children: null,
            folded: this.kind === 'forward' && this.profile.folded[nodes[0]] !== 0,
        };
    }

    /**
     * @param {Frame} frame
     * @returns {Frame[]} the widest first
     */
    childrenOf(frame) {
        frame.children ??= this.makeChildren(frame).filter(it => it.weight > 0).sort((a, b) => b.weight - a.weight);
        return frame.children;
    }

    /**
     * @param {Frame} frame
     * @returns {Frame[]}
     */
    makeChildren(frame) {
        const { profile } = this;
        return this.calleesOf(frame).map(node =>
            this.makeFrame(frame, { name: profile.name[node], nodes: profile.only(node), reached: null }));
    }

    /**
     * @param {Frame} frame
     * @returns {number[]} the nodes that its nodes call
     */
    calleesOf({ nodes }) {
        const { end } = this.profile, callees = [];
        for (const caller of nodes)
            for (let node = caller + 1; node < end[caller]; node = end[node])
                callees.push(node);
        return callees;
    }

    /**
     * The loops here and in callersOf take most of a large view's time, and so call nothing.
     * @param {Int32Array} nodes
     * @param {Int32Array} reached for each of those, the node by whose name it goes; 0 leaves it out
     * @returns {Branch[]}
     */
    splitByName(nodes, reached) {
        const { names, tally } = this, found = [];
        for (let i = 0; i < reached.length; i++)
            if (reached[i] > 0 && tally[names[reached[i]]]++ === 0)
                found.push(names[reached[i]]);
        const isOne = found.length === 1 && tally[found[0]] === nodes.length;
        const sorted = isOne ? nodes : new Int32Array(nodes.length);
        const sortedReached = isOne ? reached : new Int32Array(nodes.length);
        let end = 0;
        const branches = found.map(name => {
            const start = end;
            end += tally[name];
            tally[name] = start;
            return isOne ? { name, nodes, reached }
                : { name, nodes: sorted.subarray(start, end), reached: sortedReached.subarray(start, end) };
        });
        for (let i = 0; !isOne && i < reached.length; i++) {
            if (reached[i] > 0) {
                const place = tally[names[reached[i]]]++;
                sorted[place] = nodes[i];
                sortedReached[place] = reached[i];
            }
        }
        for (const name of found)
            tally[name] = 0;
        return branches;
    }

    /**
     * @param {Frame} frame
     * @returns {Branch[]} its callers; or its own nodes by name, if it has not reached any
     */
    callersOf({ nodes, reached }) {
        const { caller } = this.profile, callers = (reached ?? nodes).slice();
        for (let i = 0; reached && i < callers.length; i++)
            callers[i] = caller[callers[i]];
        return this.splitByName(nodes, callers);
    }

    /**
     * Adds to [left out] what the file's tree lacks of a frame's exact cost.
     * @param {Map<number, Branch>} branches of the frame, by name
     * @param {Frame} frame
     */
    addMissing(branches, frame) {
        const { profile, isInclusive } = this, nodes = branches.get(LEFT_OUT)?.nodes ?? NO_NODES;
        const missing = excess(frame.total, profile.costOf(frame.nodes, isInclusive));
        const total = addCosts(missing, profile.costOf(nodes, isInclusive));
        branches.set(LEFT_OUT, { name: LEFT_OUT, nodes, reached: NO_NODES, total });
    }

    /**
     * @param {Frame} frame
     * @param {Iterable<Branch>} branches
     * @returns {Frame[]} which share the frame's width in proportion, if they add up to more than it
     */
    fitChildren(frame, branches) {
        const children = Array.from(branches, branch =>
            this.makeFrame(frame, branch.nodes === frame.nodes && !branch.total && frame.depth > 1
                ? { ...branch, total: frame.total } : branch));
        const sum = children.reduce((total, child) => total + child.weight, 0);
        const scale = frame.weight / Math.max(Number(frame.total[this.measure]), sum);
        for (const child of children)
            child.weight *= scale;
        return children;
    }

    /**
     * @param {number} node
     * @param {number} count
     * @returns {number[]} the names of that node and of its callers, up to so many
     */
    namesFrom(node, count) {
        const names = [];
        for (; node > 0 && names.length < count; node = this.profile.caller[node])
            names.push(this.names[node]);
        return names;
    }

    /**
     * @param {number} node
     * @param {number} depth
     * @returns {number[]} the names that lead to the frame at that depth which has that node
     */
    pathTo(node, depth) {
        return this.namesFrom(node, depth).reverse();
    }

    /**
     * @param {number} node
     * @param {number} depth
     * @returns {Frame | undefined} the one that pathTo leads to
     */
    find(node, depth) {
        /** @type {Frame | undefined} */
        let frame = this.root;
        for (const name of this.pathTo(node, depth))
            frame = frame && this.childrenOf(frame).find(child => child.name === name);
        return frame;
    }
}

// The frames in which stacks end, with their callers beneath.
export class InvertedTree extends Tree {
    /** @param {Frame[]} within neighbours in the forward tree, whose stacks these are */
    constructor(within) {
        const { profile, measure } = within[0].tree, ends = [];
        for (const { nodes: [first] } of within)
            for (let node = first; node < profile.end[first]; node++)
                if (profile.hasSelf[node])
                    ends.push(node);
        const nodes = new Int32Array(ends).sort();
        super(profile, measure, { name: within.length > 1 ? ALL : within[0].name, nodes, reached: null });
        this.hasExactFirstRow = !within[0].parent;
    }

    /** @returns {'inverted'} */
    get kind() {
        return 'inverted';
    }

    /** @param {Map<number, Branch>} branches of the root, by name, which get each function's whole self cost */
    addSelfCosts(branches) {
        const { profile } = this;
        branches.delete(LEFT_OUT);
        let unknown = profile.total;
        // What a function's lines do not have goes under its own name.
        /** @type {Map<number, Cost>} */
        const rests = new Map(profile.functions().map(name => [name, profile.sumsOf(name).self]));
        for (const [name, { nodes }] of branches) {
            const own = profile.functionOf[name], cost = own !== name && profile.costOf(nodes, false);
            if (cost) {
                rests.set(own, excess(rests.get(own) ?? cost, cost));
                unknown = excess(unknown, cost);
            }
        }
        for (const [name, total] of rests) {
            branches.set(name, { name, nodes: NO_NODES, reached: NO_NODES, ...branches.get(name), total });
            unknown = excess(unknown, total);
        }
        branches.set(LEFT_OUT, { name: LEFT_OUT, nodes: NO_NODES, reached: NO_NODES, total: unknown });
    }

    /** @type {Tree['makeChildren']} */
    makeChildren(frame) {
        const isExact = this.profile.isCut && this.hasExactFirstRow;
        if (!isExact || frame.depth > 1)
            return this.fitChildren(frame, this.callersOf(frame));
        const branches = new Map(this.callersOf(frame).map(branch => [branch.name, branch]));
        if (frame.depth === 0)
            this.addSelfCosts(branches);
        else if (frame.name !== LEFT_OUT)
            this.addMissing(branches, frame);
        return this.fitChildren(frame, branches.values());
    }

    /** @type {Tree['pathTo']} */
    pathTo(node, depth) {
        return this.namesFrom(node, depth);
    }
}
