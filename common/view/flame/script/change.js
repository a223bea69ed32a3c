// Judges a change in cost, by the rules of ../change.h.

/** @import { Cost, Name } from './data.js' */
/** @import { Frame } from './tree.js' */

/** @typedef {'same' | 'uncertain' | 'changed' | 'added' | 'removed' | 'new' | 'gone'} Change */

export class Judge {
    /** @param {DOMStringMap} rules */
    constructor({ steps = '', noise = '0', leastPath = '0', exactSelf }) {
        this.steps = steps.split(' ').map(BigInt);
        this.noise = Number(noise);
        this.leastPath = BigInt(leastPath);
        this.hasExactSelf = exactSelf !== undefined;
    }

    /**
     * @param {Cost} cost
     * @param {Name['presence']} presence
     * @returns {Change}
     */
    ofCost({ before, after }, presence = '') {
        if (before === after)
            return 'same';
        const isUncertain = Number(after - before) ** 2 <= this.noise * Number(after > before ? after : before);
        return presence || (isUncertain ? 'uncertain' : 'changed');
    }

    /**
     * @param {Name} name of a function
     * @param {Cost} self its self cost in all stacks
     * @returns {Change}
     */
    ofSelf({ presence }, self) {
        const change = this.ofCost(self, presence);
        return change === 'uncertain' && this.hasExactSelf ? 'changed' : change;
    }

    /**
     * @param {Frame} frame
     * @returns {Change}
     */
    ofFrame({ tree, name, parent, total }) {
        const change = this.ofCost(total, tree.profile.names[name].presence), { before, after } = total;
        // An inverted frame has only self cost, so its path may well be in both profiles.
        const isPath = parent && tree.isInclusive;
        if (change !== 'changed' || !isPath || (before && after) || before + after < this.leastPath)
            return change;
        return after ? 'added' : 'removed';
    }

    /**
     * @param {Frame} frame
     * @returns {string} the style's classes for it
     */
    classOf(frame) {
        const kind = this.ofFrame(frame), { before, after } = frame.total;
        if (kind !== 'changed')
            return kind === 'uncertain' ? 'same' : kind;
        const [most, change] = after > before ? [after, after - before] : [before, before - after];
        const strength = this.steps.filter(step => change * 100n >= most * step).length;
        return `${after > before ? 'more' : 'less'} c${strength}`;
    }
}
