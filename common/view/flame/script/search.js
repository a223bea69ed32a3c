// Which names a pattern picks, and where they are.

/** @import { Name, Profile } from './profile.js' */
/** @import { Frame, Tree } from './tree.js' */

/**
 * @param {string} pattern
 * @returns {RegExp | null}
 */
function compile(pattern) {
    try {
        return new RegExp(pattern, 'i');
    } catch {
        return null;
    }
}

/**
 * The rule of names/pattern.h, in any letter case.
 * @param {Name[]} names
 * @param {string} pattern
 * @returns {{picked: boolean[], isWhole: boolean, asText: number}}
 */
function pick(names, pattern) {
    const lower = pattern.toLowerCase(), expression = compile(pattern);
    /** @type {(text: string) => boolean} */
    const equals = text => text.length === pattern.length && text.toLowerCase() === lower;
    const whole = names.map(({ text, bare }) => equals(text) || equals(bare));
    if (whole.includes(true))
        return { picked: whole, isWhole: true, asText: 0 };
    const holding = names.map(({ text }) => text.toLowerCase().includes(lower));
    const picked = names.map(({ text, bare }, i) => holding[i] ||
        (expression !== null && (expression.test(text) || (bare !== text && expression.test(bare)))));
    return { picked, isWhole: false, asText: holding.filter(Boolean).length };
}

export class Search {
    /**
     * @param {Profile} profile
     * @param {string} pattern
     */
    constructor(profile, pattern) {
        // The name of the frame that stands for all is no function's.
        const own = profile.name[0];
        const { picked, isWhole, asText } = pick(profile.names.filter((_, i) => i !== own), pattern);
        picked.splice(own, 0, false);
        this.profile = profile;
        this.pattern = pattern;
        this.picked = picked;
        this.isWhole = isWhole;
        this.count = picked.filter(Boolean).length;
        // Tags such as [boxed] are classes of characters too, which match nearly all.
        this.strays = pattern.includes('[') && asText > 0 && this.count > asText;
        const stacks = profile.stacksWith(name => picked[name]);
        this.cost = profile.costOf(stacks);
        this.marks = new Uint8Array(profile.stacks.length);
        for (const stack of stacks)
            this.marks[stack] = 1;
    }

    /**
     * @param {Frame} frame
     * @returns {boolean} whether some stack through it has a match
     */
    touches(frame) {
        return frame.stacks.some(stack => this.marks[stack] === 1);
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
     * @param {Frame[]} frames none beneath another
     * @returns {import('./profile.js').Cost} of their stacks that have a match
     */
    costIn(frames) {
        const stacks = frames.flatMap(frame => [...frame.stacks.filter(stack => this.marks[stack])]);
        return this.profile.costOf(new Int32Array(stacks).sort());
    }

    /**
     * @param {Tree} tree
     * @param {Frame[]} within neighbours
     * @returns {Generator<Frame, undefined>} the matches that lie beneath no other, widest first
     */
    *matches(tree, within) {
        const waiting = [...within].reverse(); // the widest last
        for (let frame; (frame = waiting.pop());) {
            if (this.picked[frame.name]) {
                yield frame;
                continue;
            }
            for (const child of tree.childrenOf(frame).filter(it => this.touches(it)).reverse()) {
                let at = waiting.length;
                while (at > 0 && waiting[at - 1].weight > child.weight)
                    at--;
                waiting.splice(at, 0, child);
            }
        }
    }
}
