// What the page says of a box, a search and a view.

import { LEFT_OUT, addCosts } from './data.js';
import { currentMatch } from './matches.js';
import { counted, percent } from './text.js';

/** @import { Change, Judge } from './change.js' */
/** @import { Cost, Name, Sums } from './data.js' */
/** @import { Box } from './layout.js' */
/** @import { Scene } from './scene.js' */
/** @import { Search } from './search.js' */
/** @import { Figures } from './text.js' */
/** @import { Frame } from './tree.js' */

/** @typedef {Pick<Box, 'kind' | 'frames'>} Shown */

/**
 * @param {Frame[]} frames
 * @returns {Cost}
 */
function totalOf(frames) {
    return frames.map(frame => frame.total).reduce(addCosts);
}

export class Words {
    /**
     * @param {Figures} figures
     * @param {Judge} judge
     */
    constructor(figures, judge) {
        this.profile = figures.profile;
        this.figures = figures;
        this.judge = judge;
    }

    /**
     * @param {Shown} box
     * @returns {[Cost, Change]}
     */
    costOf({ kind, frames }) {
        if (kind !== 'rest' || frames.length === 1)
            return [frames[0].total, this.judge.ofFrame(frames[0])];
        const cost = totalOf(frames);
        return [cost, this.judge.ofCost(cost)];
    }

    /**
     * @param {Shown} box
     * @returns {string}
     */
    nameOf({ kind, frames }) {
        const { names } = this.profile, first = names[frames[0].name].text;
        const last = names[frames[frames.length - 1].name].text;
        if (frames.length === 1)
            return first;
        if (kind === 'rest')
            return `${counted(frames.length, 'narrow frame')}, of which the widest is ${first}`;
        return `${counted(frames.length, 'folded frame')}, from ${first} to ${last}`;
    }

    /**
     * @param {Shown} box
     * @returns {string} as the picture has it
     */
    titleOf(box) {
        return this.figures.title(this.nameOf(box), ...this.costOf(box));
    }

    /**
     * @param {Name} name
     * @param {Sums} sums
     * @returns {string}
     */
    ofSums(name, { inclusive, self }) {
        const { figures, judge } = this;
        const change = judge.ofCost(inclusive, name.presence);
        return `inclusive ${figures.marks.inclusive}${figures.line(inclusive, change)}; ` +
            `self ${figures.marks.self}${figures.line(self, judge.ofSelf(name, self))}`;
    }

    /**
     * @param {Frame} frame
     * @returns {string[]} the costs of its line and its function in all stacks
     */
    inAllStacks(frame) {
        const { names, functionOf } = this.profile, name = names[frame.name];
        const { place } = names[functionOf[frame.name]], sums = this.profile.sumsOf(frame.name);
        if (frame.name === LEFT_OUT)
            return ['These frames did not fit into the file. A larger collapsed2svg --budget keeps more.'];
        return [
            ...name.line ? [`This line in all stacks: ${this.ofSums(name, name.line)}`] : [],
            `This function${place && ` (${place})`} in all stacks: ${this.ofSums(name, sums)}`,
        ];
    }

    /**
     * @param {Shown} box
     * @returns {string} what its cost is that of
     */
    meaningOf({ frames: [{ tree, name, depth }, ...others] }) {
        if (tree.kind === 'forward' || depth === 0)
            return 'Inclusive';
        const isLine = tree.profile.functionOf[name] !== name;
        const isExact = name === LEFT_OUT || (depth === 1 && tree.hasExactFirstRow && !isLine);
        const least = tree.profile.isCut && !isExact ? ', at least' : '';
        if (tree.kind === 'inverted')
            return `${depth > 1 ? 'Self cost through this caller' : 'Self'}${least}`;
        if (depth > 1 || others.length)
            return `On this path${least}`;
        return tree.kind === 'callers' ? 'In calls from this caller' : 'In calls to this callee';
    }

    /**
     * @param {Shown} box
     * @param {Frame[]} focus
     * @returns {string[]} phrases
     */
    ofBox(box, focus) {
        const { profile, figures } = this, [frame] = box.frames, { tree } = frame, [cost, change] = this.costOf(box);
        const isSandwich = tree.kind === 'callers' || tree.kind === 'callees';
        if (isSandwich && !frame.parent)
            return this.inAllStacks(frame);
        const isOne = box.frames.length === 1 && frame.parent !== null;
        const phrases = [`${this.meaningOf(box)}: ${figures.line(cost, change)}`];
        if (isOne && tree.kind === 'forward') {
            const self = profile.costOf(frame.nodes, false);
            phrases.push(`Self: ${figures.line(self, this.judge.ofCost(self))}`);
        }
        if (!profile.differential && isSandwich)
            phrases.push(`${percent(cost.after, tree.root.total.after)} of the function in the middle`);
        else if (!profile.differential && focus[0].parent && frame.depth >= focus[0].depth)
            phrases.push(`${percent(cost.after, totalOf(focus).after)} of the zoom`);
        return isOne ? [...phrases, ...this.inAllStacks(frame)] : phrases;
    }

    /**
     * @param {Search} search
     * @returns {string}
     */
    ofNoMatch({ error }) {
        const { least } = this.profile;
        if (error)
            return `No name has this text, and it is not a valid regular expression: ${error}`;
        return least ? `No match; functions under ${this.figures.amount(least)} may be left out` : 'No match';
    }

    /**
     * @param {Search} search
     * @returns {string}
     */
    ofWholeProfile(search) {
        const sums = search.sums(), cost = search.cost();
        if (sums)
            return this.ofSums(this.profile.names[search.own[0]], sums);
        return `inclusive ${this.profile.isCut ? 'at least ' : ''}${this.figures.line(cost, this.judge.ofCost(cost))}`;
    }

    /**
     * @param {Search} search
     * @param {Scene} scene
     * @returns {string} nothing unless there is a zoom
     */
    ofZoom(search, { focus, within }) {
        const zoom = focus[0].parent ? focus : focus[0].tree.kind === 'inverted' ? within : [];
        if (!zoom[0]?.parent || !['forward', 'inverted'].includes(zoom[0].tree.kind))
            return '';
        const { profile, figures } = this, cost = search.costIn(zoom);
        const least = profile.isCut && !search.covers(zoom[0]) ? 'at least ' : '';
        return `In the zoom: ${least}${profile.differential ? figures.line(cost, this.judge.ofCost(cost))
            : `${figures.amount(cost.after)}, ${percent(cost.after, totalOf(zoom).after)} of it`}`;
    }

    /**
     * @param {Scene} scene
     * @returns {string} where the zoom is among the matches
     */
    ofPosition({ search, matches, focus }) {
        if (!search || !matches?.hasAny)
            return '';
        const index = search.picked[focus[0].name] ? currentMatch(matches, focus) : -1;
        if (index < 0 && !matches.isWhole)
            return '';
        if (index < 0)
            return counted(matches.count, 'frame');
        const count = matches.count.toLocaleString('en');
        return `${(index + 1).toLocaleString('en')} of ${count}${matches.isWhole ? '' : '+'}`;
    }

    /**
     * @param {Search} search
     * @param {Scene} scene
     * @returns {string}
     */
    ofSearch(search, scene) {
        if (!search.own.length)
            return this.ofNoMatch(search);
        const functions = counted(search.functions.size, 'function');
        const isLine = search.own.length === 1 && !search.functions.has(search.own[0]);
        const parts = [`${isLine ? '1 line' : functions} in the whole profile: ${this.ofWholeProfile(search)}`];
        parts.push(this.ofZoom(search, scene));
        if (!search.outermost.length && scene.trees.length === 1 && !scene.matches?.hasAny)
            parts.push('All its frames are left out of the graph; choose it under Functions');
        else if (!scene.matches?.hasAny && !search.picked[scene.trees[0].root.name])
            parts.push('This view has no frame that matches');
        if (scene.trees.length > 1)
            parts.push(this.ofView(scene));
        if (search.strays)
            parts.push('Write \\[ to match only the text');
        return parts.filter(Boolean).join(' · ');
    }

    /**
     * @param {Scene} scene
     * @returns {string}
     */
    ofView({ trees, within, missing }) {
        const { profile } = this, [{ kind }] = trees;
        if (missing)
            return `This view has no ${missing}.`;
        if (kind === 'forward')
            return 'Click a frame to zoom, or Shift-click it for its callers and callees.';
        if (kind === 'inverted') {
            const scope = within[0].parent ? `, within ${this.nameOf({ kind: 'rest', frames: within })}` : '';
            const caveat = profile.isCut && within[0].parent ? ' Each may have more in [left out].' : '';
            return `Inverted${scope}: frames by self cost, with their callers beneath.${caveat}`;
        }
        const overlaps = trees.some(tree => tree.childrenOf(tree.root).reduce(
            (sum, child) => sum + child.total.after, 0n) > tree.root.total.after);
        return ['One function over all its stacks, with its callers above and its callees below.',
            overlaps && 'It is recursive, so they add up to more than 100%.',
            profile.least && `Calls under ${this.figures.amount(profile.least)} may be left out.`,
        ].filter(Boolean).join(' ');
    }
}
