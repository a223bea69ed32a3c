// The frames of one view of the profile, from the roots or inverted. Each is made when it is first
// asked for, so a click costs what it shows and not what the profile holds.

import { NO_COST } from './profile.js';

/** @import { Cost, Profile } from './profile.js' */

/**
 * @typedef {object} Frame
 * @property {number} name
 * @property {Frame | null} parent
 * @property {number} depth
 * @property {Int32Array} stacks that pass through it, in rising order
 * @property {Cost} total
 * @property {number} weight what its width stands for
 * @property {boolean} folded
 * @property {number} node of the profile; in an inverted tree, of its first stack
 * @property {Int32Array | null} nodes in an inverted tree, that of each stack, until it has children
 * @property {Frame[] | null} children
 */

export class Tree {
    /**
     * @param {Profile} profile
     * @param {boolean} inverted
     * @param {keyof Cost} measure which cost the widths show
     */
    constructor(profile, inverted, measure) {
        this.profile = profile;
        this.inverted = inverted;
        this.measure = measure;
        this.root = this.makeFrame(null, 0, profile.stacks, null);
    }

    /**
     * @param {Frame | null} parent
     * @param {number} node
     * @param {Int32Array} stacks
     * @param {Int32Array | null} nodes
     * @returns {Frame}
     */
    makeFrame(parent, node, stacks, nodes) {
        const isAlone = parent !== null && stacks.length === parent.stacks.length;
        const total = isAlone ? parent.total : this.profile.costOf(stacks);
        return {
            name: this.profile.name[node], parent, depth: parent ? parent.depth + 1 : 0,
            stacks: isAlone ? parent.stacks : stacks, total,
            weight: isAlone ? parent.weight : Number(total[this.measure]),
            folded: !this.inverted && this.profile.folded[node] !== 0,
            node, nodes, children: null,
        };
    }

    /**
     * @param {Frame} frame
     * @returns {Frame[]} the widest first
     */
    childrenOf(frame) {
        frame.children ??= (this.inverted ? this.callersOf(frame) : this.calleesOf(frame))
            .filter(child => child.weight > 0)
            .sort((a, b) => b.weight - a.weight);
        return frame.children;
    }

    /**
     * @param {Frame} frame
     * @returns {Frame[]}
     */
    calleesOf(frame) {
        const { end } = this.profile, callees = [];
        for (let node = frame.node + 1; node < end[frame.node]; node = end[node])
            callees.push(this.makeFrame(frame, node, this.profile.stacksThrough(node), null));
        return callees;
    }

    /**
     * @param {Frame} frame
     * @returns {Frame[]} for the root, the frames in which stacks end
     */
    callersOf(frame) {
        const { name, caller, leaves } = this.profile, { stacks } = frame;
        const nodes = frame.nodes ?? Int32Array.from(leaves);
        if (frame.nodes)
            nodes.forEach((node, i) => { nodes[i] = caller[node]; });
        frame.nodes = null;
        if (nodes[0] > 0 && nodes.every(node => node > 0 && name[node] === name[nodes[0]]))
            return [this.makeFrame(frame, nodes[0], stacks, nodes)];

        /** @type {Map<number, number[]>} indexes in the arrays, by name */
        const groups = new Map();
        nodes.forEach((node, i) => {
            if (node > 0 && !groups.get(name[node])?.push(i))
                groups.set(name[node], [i]);
        });
        return Array.from(groups.values(), group => this.makeFrame(
            frame, nodes[group[0]], new Int32Array(group.map(i => stacks[i])),
            new Int32Array(group.map(i => nodes[i]))));
    }

    /**
     * @param {Frame} frame of a tree that is not inverted
     * @returns {Cost}
     */
    selfOf(frame) {
        const hasSelf = this.profile.leaves[frame.stacks[0]] === frame.node;
        return hasSelf ? this.profile.costOf(frame.stacks.subarray(0, 1)) : NO_COST;
    }

    /**
     * @param {number} stack
     * @param {number} depth
     * @returns {Frame | undefined} the one at that depth that the stack passes through
     */
    find(stack, depth) {
        /** @type {Frame | undefined} */
        let frame = this.root;
        while (frame && frame.depth < depth)
            frame = this.childrenOf(frame).find(child => child.stacks.includes(stack));
        return frame;
    }
}
