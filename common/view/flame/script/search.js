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
 * The rule of base/pattern.h, in any letter case.
 * @param {Name[]} names
 * @param {string} pattern
 * @returns {{picked: boolean[], isWhole: boolean}}
 */
function pick(names, pattern) {
    const text = pattern.toLowerCase(), expression = compile(pattern);
    const bare = names.map(name => name.text.slice(0, name.text.length - name.position));
    const lower = names.map(name => name.text.toLowerCase());
    const whole = bare.map((name, i) =>
        lower[i] === text || (name.length === pattern.length && name.toLowerCase() === text));
    if (whole.includes(true))
        return { picked: whole, isWhole: true };
    const picked = names.map((name, i) => lower[i].includes(text) || (expression !== null &&
        (expression.test(name.text) || (name.position > 0 && expression.test(bare[i])))));
    return { picked, isWhole: false };
}

export class Search {
    /**
     * @param {Profile} profile
     * @param {string} pattern
     */
    constructor(profile, pattern) {
        // The name of the frame that stands for all is no function's.
        const own = profile.name[0];
        const { picked, isWhole } = pick(profile.names.filter((_, i) => i !== own), pattern);
        picked.splice(own, 0, false);
        this.profile = profile;
        this.pattern = pattern;
        this.picked = picked;
        this.isWhole = isWhole;
        this.count = picked.filter(Boolean).length;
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
     * @returns {Generator<Frame, undefined>} the matches that lie beneath no other, widest first
     */
    *matches(tree) {
        const waiting = [tree.root]; // the widest last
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
