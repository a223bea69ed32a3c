// Reads the text that ../data.h describes.

/**
 * @typedef {object} Name
 * @property {string} text
 * @property {number} colour hue x shades + shade
 * @property {number} tail the size of the end that is the first to go when room is short
 * @property {string} bare less its source position
 */

/**
 * @typedef {object} Cost
 * @property {bigint} before 0 unless the profile is a differential
 * @property {bigint} after
 * @property {bigint} both the greater of the two, stack by stack
 */

/** @type {Cost} */
export const NO_COST = { before: 0n, after: 0n, both: 0n };

export const LEFT_OUT = '[left out]';

const RISES = 1, HAS_SELF = 2, FOLDED = 4, FLAG_BITS = 3;

class Reader {
    /** @param {string} text */
    constructor(text) {
        this.text = text;
        this.at = 0;
    }

    /** @returns {number} five bits, plus 32 if more follow */
    digit() {
        return this.text.charCodeAt(this.at++) - 63;
    }

    /** @returns {number} */
    number() {
        const digit = this.digit();
        return digit < 32 ? digit : digit - 32 + 32 * this.number();
    }

    /** @returns {bigint} */
    cost() {
        const digit = this.digit();
        return digit < 32 ? BigInt(digit) : BigInt(digit - 32) + 32n * this.cost();
    }
}

/**
 * @param {string[]} lines
 * @returns {Name[]}
 */
function readNames(lines) {
    let text = '';
    return lines.map(line => {
        const reader = new Reader(line);
        const shared = reader.number(), colour = reader.number();
        const tail = reader.number(), position = reader.number();
        text = text.slice(0, shared) + line.slice(reader.at);
        return { text, colour, tail, bare: text.slice(0, text.length - position) };
    });
}

/**
 * A node is a frame of the data: 0 stands for all, and each comes before its callees. A stack is a
 * node with self cost, counted in the same order, so the stacks through a node are a range.
 */
export class Profile {
    /**
     * @param {string} text
     * @param {boolean} differential
     */
    constructor(text, differential) {
        const lines = text.split('\n'), nodes = lines.pop() ?? '';
        this.differential = differential;
        this.names = readNames(lines);
        this.isCut = this.names.some(name => name.text === LEFT_OUT);

        // By node, which takes a character at least.
        this.name = new Int32Array(nodes.length);
        this.caller = new Int32Array(nodes.length);
        this.end = new Int32Array(nodes.length);
        this.folded = new Uint8Array(nodes.length);
        this.firstStack = new Int32Array(nodes.length + 1);

        /** @type {number[]} the node of each stack */
        this.leaves = [];
        /** @type {Cost[]} by stack, the cost of all those before it */
        this.sums = [NO_COST];
        this.readNodes(new Reader(nodes));
        this.stacks = Int32Array.from(this.leaves.keys());
        this.total = this.sums[this.leaves.length];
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
            if (head & HAS_SELF)
                this.readStack(node, reader);
            this.firstStack[node + 1] = this.leaves.length;
        }
        for (; caller >= 0; caller = this.caller[caller])
            this.end[caller] = node;
    }

    /**
     * @param {number} node
     * @param {Reader} reader
     */
    readStack(node, reader) {
        const before = this.differential ? reader.cost() : 0n, after = reader.cost();
        const sum = this.sums[this.leaves.length];
        this.leaves.push(node);
        this.sums.push({
            before: sum.before + before,
            after: sum.after + after,
            both: sum.both + (before > after ? before : after) + (this.differential ? reader.cost() : 0n),
        });
    }

    /**
     * @param {number} node
     * @returns {Int32Array} the stacks that pass through it
     */
    stacksThrough(node) {
        return this.stacks.subarray(this.firstStack[node], this.firstStack[this.end[node]]);
    }

    /**
     * @param {Int32Array} stacks in rising order
     * @returns {Cost}
     */
    costOf(stacks) {
        let before = 0n, after = 0n, both = 0n;
        for (let i = 0; i < stacks.length;) {
            const first = i++;
            if (stacks[stacks.length - 1] - stacks[first] === stacks.length - 1 - first)
                i = stacks.length;
            while (stacks[i] === stacks[i - 1] + 1)
                i++;
            const from = this.sums[stacks[first]], to = this.sums[stacks[i - 1] + 1];
            before += to.before - from.before;
            after += to.after - from.after;
            both += to.both - from.both;
        }
        return { before, after, both };
    }

    /**
     * @param {(name: number) => boolean} picks
     * @returns {Int32Array} the stacks that have such a name, each once
     */
    stacksWith(picks) {
        const found = new Int32Array(this.stacks.length);
        let count = 0;
        for (let node = 1; node < this.end[0];) {
            if (picks(this.name[node])) {
                for (let stack = this.firstStack[node]; stack < this.firstStack[this.end[node]];)
                    found[count++] = stack++;
                node = this.end[node];
            } else {
                node++;
            }
        }
        return found.subarray(0, count);
    }

    /**
     * @param {(name: number) => boolean} picks
     * @returns {Int32Array} the stacks that end in such a name
     */
    stacksEndingIn(picks) {
        return this.stacks.filter(stack => picks(this.name[this.leaves[stack]]));
    }
}
