// Draws the rows that are in sight, as ../picture.c draws all, and keeps the keyboard's cursor.

import { html, svg } from './dom.js';
import { layOut } from './layout.js';
import { counted, label } from './text.js';
import { costOfBox, nameOfBox } from './words.js';

/** @import { Box } from './layout.js' */
/** @import { Cost } from './profile.js' */
/** @import { Search } from './search.js' */
/** @import { Figures } from './text.js' */
/** @import { Frame, Tree } from './tree.js' */

/**
 * @typedef {object} Scene
 * @property {Tree} tree
 * @property {Frame[]} focus
 * @property {Search | null} search
 * @property {boolean} unfolded
 */

// Rows that are drawn out of sight at each end, and callers that a zoom leaves in sight.
const SPARE_ROWS = 8, CALLERS_IN_SIGHT = 5;
// Rows are laid out this many at a time, as scrolling comes near them.
const ROWS_AHEAD = 150;

/**
 * @param {Tree} tree
 * @param {Frame} focus
 * @returns {Set<Frame>} the run of folded frames that it is in, from itself on
 */
function runFrom(tree, focus) {
    const run = new Set();
    for (let frame = focus; frame?.folded; frame = tree.childrenOf(frame)[0])
        run.add(frame);
    return run;
}

export class Canvas {
    /**
     * @param {Scene} scene
     * @param {Figures} figures
     * @param {DOMStringMap} measures
     */
    constructor(scene, figures, measures) {
        this.scene = scene;
        this.figures = figures;
        this.margin = Number(measures.margin);
        this.row = Number(measures.row);
        this.baseline = Number(measures.baseline);
        this.inset = Number(measures.inset);
        this.narrowest = Number(measures.narrowest);
        this.cell = Number(measures.cell);
        this.shades = Number(measures.shades);
        this.steps = String(measures.steps).split(' ').map(BigInt);

        this.frames = svg('g', { class: 'frames' });
        this.sheet = svg('svg', { id: 'canvas', width: '100%' }, this.frames);
        this.element = html('div', { id: 'scroller', tabindex: 0 }, this.sheet);
        this.element.addEventListener('scroll', () => this.paint());
        /** @type {ReturnType<layOut>} */
        this.layout = { rows: [], focusRow: 0, isWhole: true };
        /** @type {Map<Box, SVGGElement>} */
        this.drawn = new Map();
        /** @type {Box | undefined} */
        this.cursor = undefined;
    }

    /** @returns {number} */
    rowsInSight() {
        return Math.ceil(this.element.clientHeight / this.row);
    }

    /** @param {number} reach the rows beneath the callers that must be there */
    arrange(reach) {
        const { tree, focus, search, unfolded } = this.scene, open = runFrom(tree, focus[0]);
        /** @type {(frame: Frame) => boolean} */
        const mayFold = frame =>
            frame.folded && !unfolded && !open.has(frame) && !search?.picked[frame.name];
        const width = Math.max(this.element.clientWidth - 2 * this.margin, 100);
        const view = { tree, focus, width, narrowest: this.narrowest };
        // Nothing beneath the focus is folded if all of it is in sight anyway.
        this.layout = layOut({ ...view, folds: frame => frame.depth < focus[0].depth && mayFold(frame) },
            this.rowsInSight() - CALLERS_IN_SIGHT);
        if (!this.layout.isWhole)
            this.layout = layOut({ ...view, folds: mayFold }, reach + ROWS_AHEAD);
        this.sheet.setAttribute('height', String((this.layout.rows.length + 1) * this.row));
        this.frames.replaceChildren();
        this.drawn.clear();
        const { row, frames: [frame] } = this.cursor ?? { row: 0, frames: [] };
        this.cursor = this.layout.rows[row]?.find(box => box.frames[0] === frame);
    }

    /**
     * @param {Scene} scene
     */
    show(scene) {
        const hasMoved = scene.focus[0] !== this.scene.focus[0] ||
            scene.focus.length !== this.scene.focus.length || this.layout.rows.length === 0;
        const before = hasMoved ? 0 : this.element.scrollTop / this.row - this.layout.focusRow;
        this.scene = scene;
        this.arrange(Math.max(before, 0) + this.rowsInSight());
        const { rows, focusRow } = this.layout;
        const top = hasMoved ? focusRow - CALLERS_IN_SIGHT : focusRow + before;
        this.element.scrollTop = top * this.row;
        if (hasMoved && this.cursor)
            this.cursor = rows[focusRow]?.[0];
        this.paint();
    }

    paint() {
        const top = Math.floor(this.element.scrollTop / this.row);
        const first = Math.max(top - SPARE_ROWS, 0), end = top + this.rowsInSight() + SPARE_ROWS;
        if (!this.layout.isWhole && end > this.layout.rows.length)
            this.arrange(2 * end);
        for (const [box, element] of this.drawn) {
            if (box.row < first || box.row >= end) {
                element.remove();
                this.drawn.delete(box);
            }
        }
        for (const box of this.layout.rows.slice(first, end).flat())
            if (!this.drawn.has(box))
                this.drawn.set(box, this.frames.appendChild(this.draw(box)));
    }

    /**
     * @param {Cost} cost
     * @returns {string}
     */
    changeClass({ before, after }) {
        if (before === after || !before || !after)
            return before === after ? 'same' : after ? 'new' : 'gone';
        const [most, change] = after > before ? [after, after - before] : [before, before - after];
        const strength = this.steps.filter(step => change * 100n >= most * step).length;
        return `${after > before ? 'more' : 'less'} c${strength}`;
    }

    /**
     * @param {Box} box
     * @returns {string}
     */
    colourClass({ kind, frames: [frame] }) {
        const { differential, names } = this.scene.tree.profile, { colour } = names[frame.name];
        if (kind === 'rest')
            return '';
        if (differential)
            return this.changeClass(frame.total);
        return `h${Math.floor(colour / this.shades)} s${colour % this.shades}`;
    }

    /**
     * @param {Box} box
     * @returns {string}
     */
    searchClass({ kind, frames }) {
        const { search } = this.scene;
        if (!search?.count)
            return '';
        if (kind === 'frame' && search.picked[frames[0].name])
            return 'hit';
        if (!frames.some(frame => search.touches(frame)))
            return 'aside';
        return kind === 'rest' && !search.covers(frames[0].parent) ? 'holds' : '';
    }

    /**
     * @param {Box} box
     * @returns {string}
     */
    labelOf({ kind, frames, width }) {
        const cells = Math.floor((width - 2 * this.inset) / this.cell);
        if (kind === 'frame')
            return cells > 0 ? label(this.scene.tree.profile.names[frames[0].name], cells) : '';
        const text = counted(frames.length, kind === 'band' ? 'folded frame' : 'narrow frame');
        return [text, text.replace(/ \w+ /, ' ')].find(it => it.length <= cells) ?? '';
    }

    /**
     * @param {Box} box
     * @returns {SVGGElement}
     */
    draw(box) {
        const x = this.margin + box.x, y = box.row * this.row, text = this.labelOf(box);
        const classes = [box.kind, this.colourClass(box), this.searchClass(box),
            box.row === this.layout.focusRow && box.row > 0 && 'focus', box === this.cursor && 'cursor'];
        const name = nameOfBox(this.scene.tree.profile, box);
        const element = svg('g', { class: classes.filter(Boolean).join(' ') },
            svg('title', {}, this.figures.title(name, costOfBox(box))),
            svg('rect', { x: x.toFixed(2), y, width: box.width.toFixed(2), height: this.row }));
        if (text)
            element.append(svg('text', { x: (x + this.inset).toFixed(2), y: y + this.baseline }, text));
        return element;
    }

    /**
     * @param {Event} event
     * @returns {Box | undefined} the one that it happened to
     */
    boxOf({ target }) {
        return [...this.drawn].find(([, element]) => element.firstChild?.nextSibling === target)?.[0];
    }

    /**
     * @param {number} down rows
     * @param {number} right boxes
     */
    moveCursor(down, right) {
        const { rows, focusRow } = this.layout, from = this.cursor;
        const row = rows[from ? from.row + down : focusRow] ?? [];
        // A box begins where its parent does, or within it. The pixel allows for rounding.
        const to = !from ? row[0]
            : down === 0 ? row[row.indexOf(from) + right]
            : row.find(box => box.x + box.width > from.x + 1 && box.x + 1 < from.x + from.width);
        if (!to)
            return;
        this.cursor = to;
        const y = to.row * this.row, lowest = y + 2 * this.row - this.element.clientHeight;
        this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), y);
        this.paint();
        for (const [box, element] of this.drawn)
            element.classList.toggle('cursor', box === this.cursor);
    }
}
