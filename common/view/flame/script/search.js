// Which names a pattern picks, and what their stacks cost.

import { LEFT_OUT, makeCost } from './data.js';

/** @import { Cost, Name, Sums } from './data.js' */
/** @import { Profile } from './profile.js' */
/** @import { Frame } from './tree.js' */

// What may follow a whole name, as in name_is.
const TAGS = /^ (\[|spec at |\(|\.)/;

/**
 * The rule of names/pattern.h, in any letter case. A name that is spelled just so comes before those
 * that differ in case or tags, so that each function can be picked alone.
 * @param {Name[]} names
 * @param {string} pattern
 * @returns {{picked: boolean[], asText: number, error: string}}
 */
function pick(names, pattern) {
    const lower = pattern.toLowerCase(), texts = names.map(({ text }) => text.toLowerCase());
    /** @type {((text: string, index: number) => boolean)[]} */
    const wholes = [
        (_, index) => names[index].text === pattern,
        text => text === lower,
        text => text.startsWith(lower) && TAGS.test(text.slice(lower.length)),
    ];
    /** @type {(test: (text: string, index: number) => boolean) => boolean[]} */
    const where = test => texts.map((text, index) => index > 0 && test(text, index));
    for (const whole of wholes) {
        const picked = where(whole);
        if (picked.includes(true))
            return { picked, asText: 0, error: '' };
    }
    const holding = where(text => text.includes(lower)), asText = holding.filter(Boolean).length;
    try {
        const expression = new RegExp(pattern, 'i');
        return { picked: where((_, index) => holding[index] || expression.test(names[index].text)), asText, error: '' };
    } catch (error) {
        return { picked: holding, asText, error: String(error).replace(/.*: /s, '') };
    }
}

export class Search {
    /**
     * @param {Profile} profile
     * @param {string} pattern
     */
    constructor(profile, pattern) {
        const { names, functionOf, nodes } = profile, { picked, asText, error } = pick(names, pattern);
        this.profile = profile;
        this.pattern = pattern;
        // Why it is no regular expression.
        this.error = error;
        // Tags such as [boxed] are classes of characters too, which match nearly all.
        this.strays = pattern.includes('[') && asText > 0 && picked.filter(Boolean).length > asText;
        this.picked = picked.map((isPicked, name) => isPicked || picked[functionOf[name]]);
        // The functions that match, and the lines that match without theirs.
        this.own = [...names.keys()]
            .filter(name => picked[name] && (functionOf[name] === name || !picked[functionOf[name]]));
        this.functions = new Set(this.own.map(name => functionOf[name]));

        /** @type {number[]} the matches that are beneath no other */
        this.outermost = [];
        // By node, how many of the nodes before it are matches or beneath one.
        this.counts = new Int32Array(nodes.length + 1);
        for (let node = 0, end = 0; node < nodes.length; node++) {
            if (node >= end && this.picked[profile.name[node]]) {
                this.outermost.push(node);
                end = profile.end[node];
            }
            this.counts[node + 1] = this.counts[node] + Number(node < end);
        }
    }

    /**
     * @param {number} name
     * @returns {Sums | null} those of the function, or else of the line
     */
    sumsOf(name) {
        const { sums, line } = this.profile.names[name];
        return name === LEFT_OUT ? null : sums ?? line;
    }

    /** @returns {Sums | null} if just one function or line matches */
    sums() {
        return this.own.length === 1 ? this.sumsOf(this.own[0]) : null;
    }

    /** @returns {Cost} of the stacks that have a match; where the tree is cut, the least that it can be */
    cost() {
        let { before, after } = this.profile.costOf(Int32Array.from(this.outermost), true);
        for (const { inclusive } of this.own.flatMap(name => this.sumsOf(name) ?? [])) {
            before = inclusive.before > before ? inclusive.before : before;
            after = inclusive.after > after ? inclusive.after : after;
        }
        return makeCost(before, after);
    }

    /**
     * @param {Frame} frame
     * @returns {boolean} whether it is a match, or some stack through it has one
     */
    touches({ tree, name, nodes }) {
        const { end } = this.profile, { counts } = this, { isInclusive } = tree;
        for (let i = 0; i < nodes.length; i++)
            if (counts[isInclusive ? end[nodes[i]] : nodes[i] + 1] > counts[nodes[i]])
                return true;
        return this.picked[name];
    }

    /**
     * @param {Frame | null} frame
     * @returns {boolean} whether it is a match or lies beneath one
     */
    covers(frame) {
        while (frame && !this.picked[frame.name])
            frame = frame.parent;
        return frame !== null;
    }

    /**
     * @param {Frame[]} frames
     * @returns {Cost} of their stacks that have a match
     */
    costIn(frames) {
        const { profile, counts } = this, inside = new Uint8Array(profile.nodes.length);
        for (const { tree, nodes } of frames)
            for (const node of nodes)
                if (!inside[node])
                    inside.fill(1, node, tree.isInclusive ? profile.end[node] : node + 1);
        return profile.costOf(profile.nodes.filter(node => inside[node] && counts[node + 1] > counts[node]), false);
    }
}
