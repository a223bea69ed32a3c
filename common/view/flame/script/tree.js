// The frames of one view of the profile: from the roots, or inverted. Each is made when it is first
// asked for, so a click costs what it shows and not what the profile holds.

import { ALL } from './data.js';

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
    }

    /** @returns {'inverted'} */
    get kind() {
        return 'inverted';
    }

    /** @type {Tree['makeChildren']} */
    makeChildren(frame) {
        return this.callersOf(frame).map(branch =>
            this.makeFrame(frame, branch.nodes === frame.nodes ? { ...branch, total: frame.total } : branch));
    }

    /** @type {Tree['pathTo']} */
    pathTo(node, depth) {
        return this.namesFrom(node, depth);
    }
}
