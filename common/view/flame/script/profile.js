// The names and the tree that the file holds, and the cost of any part of that tree.

import { LEFT_OUT, LOW_BITS, Reader, readCalls, readNames } from './data.js';

/** @import { Call, Cost, Sums } from './data.js' */

const RISES = 1, HAS_SELF = 2, FOLDED = 4, FLAG_BITS = 3;

// For each node, the sum of a cost over the nodes before it. It is kept in two parts, which are exact
// in floating point.
class PrefixSums {
    /** @param {number} size */
    constructor(size) {
        this.low = new Float64Array(size + 1);
        this.high = new Float64Array(size + 1);
    }

    /**
     * @param {number} node
     * @param {{low: number, high: number}} self
     */
    set(node, { low, high }) {
        this.low[node + 1] = this.low[node] + low;
        this.high[node + 1] = this.high[node] + high;
    }

    /**
     * @param {Int32Array} nodes in rising order
     * @param {Int32Array | null} ends by node, to add what is beneath them, each once; or null
     * @returns {bigint}
     */
    sum(nodes, ends) {
        let low = 0, high = 0, end = 0;
        for (let i = 0; i < nodes.length; i++) {
            const node = nodes[i];
            if (node >= end) {
                end = ends ? ends[node] : node + 1;
                low += this.low[end] - this.low[node];
                high += this.high[end] - this.high[node];
            }
        }
        return high ? (BigInt(high) << LOW_BITS) + BigInt(low) : BigInt(low);
    }
}

/**
 * A node is a frame of the data: 0 stands for all, and each comes before its callees. So a node and
 * all that is beneath it are a range.
 */
export class Profile {
    /**
     * @param {string} text
     * @param {boolean} differential
     * @param {bigint} least cost of the functions and calls that are sure to be in the text
     */
    constructor(text, differential, least) {
        const lines = text.split('\n'), nodes = lines.pop() ?? '';
        this.differential = differential;
        this.least = least;
        this.calls = lines.pop() ?? '';
        this.names = readNames(lines, differential);
        this.functionOf = Int32Array.from(this.names, name => name.function);

        // By node, which takes a character at least.
        this.name = new Int32Array(nodes.length);
        this.caller = new Int32Array(nodes.length);
        this.end = new Int32Array(nodes.length);
        this.folded = new Uint8Array(nodes.length);
        this.hasSelf = new Uint8Array(nodes.length);
        const sides = differential ? nodes.length : 0;
        this.sums = { before: new PrefixSums(sides), after: new PrefixSums(nodes.length), both: new PrefixSums(sides) };
        this.readNodes(new Reader(nodes, differential));
        this.nodes = new Int32Array(this.end[0]).map((_, node) => node);
        /** @type {Int32Array | undefined} */
        this.nodeFunctions = undefined;
        this.isCut = this.name.subarray(0, this.end[0]).includes(LEFT_OUT);
        this.total = this.costOf(this.only(0), true);
    }

    /** @param {Reader} reader */
    readNodes(reader) {
        const lastCallees = new Int32Array(this.names.length + 1);
        let node = 0, caller = -1;
        for (; reader.at < reader.text.length; caller = node++) {
            const head = reader.number();
            for (let rise = head & RISES ? reader.number() : 0; rise > 0; rise--) {
                this.end[caller] = node;
                caller = this.caller[caller];
            }
            const callerLine = caller < 0 ? 0 : this.name[caller] + 1;
            lastCallees[callerLine] = head >> FLAG_BITS || lastCallees[callerLine];
            this.name[node] = lastCallees[callerLine] - 1;
            this.caller[node] = caller;
            this.folded[node] = head & FOLDED;
            this.hasSelf[node] = head & HAS_SELF;
            this.readSelf(node, reader);
        }
        for (; caller >= 0; caller = this.caller[caller])
            this.end[caller] = node;
    }

    /**
     * @param {number} node
     * @param {Reader} reader
     */
    readSelf(node, reader) {
        const read = () => {
            if (!this.hasSelf[node])
                return { low: 0, high: 0 };
            reader.wide();
            return { low: reader.low, high: reader.high };
        };
        if (!this.differential) {
            this.sums.after.set(node, read());
            return;
        }
        const before = read(), after = read(), more = read();
        const greater = (before.high - after.high || before.low - after.low) > 0 ? before : after;
        this.sums.before.set(node, before);
        this.sums.after.set(node, after);
        this.sums.both.set(node, { low: greater.low + more.low, high: greater.high + more.high });
    }

    /**
     * @param {number} node
     * @returns {Int32Array} a list of just that node
     */
    only(node) {
        return this.nodes.subarray(node, node + 1);
    }

    /**
     * @param {Int32Array} nodes in rising order
     * @param {boolean} isInclusive whether to add what is beneath them, each stack once
     * @returns {Cost}
     */
    costOf(nodes, isInclusive) {
        const ends = isInclusive ? this.end : null, after = this.sums.after.sum(nodes, ends);
        if (!this.differential)
            return { before: 0n, after, both: after };
        return { before: this.sums.before.sum(nodes, ends), after, both: this.sums.both.sum(nodes, ends) };
    }

    /**
     * @param {number} name
     * @returns {Sums} those of its function
     */
    sumsOf(name) {
        return /** @type {Sums} */ (this.names[this.functionOf[name]].sums);
    }

    /**
     * @param {number} name of a function
     * @returns {Call[]} those to and from it; none unless the tree is cut
     */
    callsOf(name) {
        return readCalls(new Reader(this.calls, this.differential), name);
    }

    /** @returns {Int32Array} the name of each node's function */
    functionsByNode() {
        this.nodeFunctions ??= this.nodes.map(node => this.functionOf[this.name[node]]);
        return this.nodeFunctions;
    }

    /** @returns {number[]} the names of all functions */
    functions() {
        return [...this.names.keys()].filter(name => name > LEFT_OUT && this.functionOf[name] === name);
    }
}
