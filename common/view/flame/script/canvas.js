// The part of the page that scrolls. It draws only the rows in sight, a tile of them at a time.

import { html, svg } from './dom.js';
import { layOut, stackLayouts } from './layout.js';

/** @import { Brush } from './brush.js' */
/** @import { Box, Layout } from './layout.js' */
/** @import { Scene } from './scene.js' */
/** @import { Frame, Tree } from './tree.js' */

const TILE_ROWS = 12;
// Only this many boxes of a tile get an element each, and all that are wide enough for a label.
const CROWD = 240, LABEL_PIXELS = 35;
// The callers that a zoom leaves in sight.
const CALLERS_IN_SIGHT = 5;
// The rows that are laid out beyond those in sight. More follow as scrolling comes near them. A row of
// a view that merges stacks takes much longer.
const ROWS_AHEAD = 60, MERGED_ROWS_AHEAD = TILE_ROWS + 3;
// The rows of a function's callers. A zoom on one of the last goes further.
const CALLER_ROWS = 40;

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
     * @param {Brush} brush
     */
    constructor(scene, brush) {
        this.scene = scene;
        this.brush = brush;
        this.frames = svg('g', { class: 'frames' });
        this.marks = { focus: svg('path', { id: 'focus' }), pointer: svg('path', { id: 'pointer' }) };
        this.sheet = svg('svg', { id: 'canvas', width: '100%' }, this.frames, ...Object.values(this.marks));
        this.element = html('div', { id: 'scroller', tabindex: 0 }, this.sheet);
        this.element.addEventListener('scroll', () => this.paint());
        this.width = 0;
        new ResizeObserver(() => this.resize()).observe(this.element);
        /** @type {Layout} */
        this.layout = { rows: [], focusRow: 0, isWhole: true };
        /** @type {Map<number, SVGGElement>} by their first row */
        this.tiles = new Map();
        /** @type {WeakMap<object, Box>} by element */
        this.boxes = new WeakMap();
        /** @type {Box | undefined} where the mouse or the arrow keys are */
        this.pointer = undefined;
    }

    /** @returns {number} */
    rowsInSight() {
        return Math.ceil(this.element.clientHeight / this.brush.row);
    }

    /** @returns {number} in pixels, between the margins */
    graphWidth() {
        return Math.max(this.width - 2 * this.brush.margin, 100);
    }

    /** @param {number} reach the rows beneath the callers that must be there */
    arrange(reach) {
        const { trees: [tree, callers], search, unfolded } = this.scene;
        /** @type {(own: Tree) => Frame[]} */
        const focusIn = own => (this.scene.focus[0].tree === own ? this.scene.focus : [own.root]);
        const focus = focusIn(tree), open = runFrom(tree, focus[0]);
        /** @type {(frame: Frame) => boolean} */
        const folds = frame =>
            frame.folded && !unfolded && !open.has(frame) && !search?.picked[frame.name];
        this.width = this.element.clientWidth;
        const view = { tree, focus, width: this.graphWidth(), narrowest: this.brush.narrowest, folds };
        // Nothing beneath the focus is folded if all of it is in sight anyway.
        this.layout = layOut({ ...view, folds: frame => frame.depth < focus[0].depth && folds(frame) },
            Math.max(this.rowsInSight() - CALLERS_IN_SIGHT, 1));
        if (!this.layout.isWhole)
            this.layout = layOut(view, reach + (tree.kind === 'forward' ? ROWS_AHEAD : MERGED_ROWS_AHEAD));
        const above = callers && layOut({ ...view, tree: callers, focus: focusIn(callers) }, CALLER_ROWS);
        if (above)
            this.layout = stackLayouts(this.layout, above);
        this.sheet.setAttribute('height', String((this.layout.rows.length + 1) * this.brush.row));
    }

    /** @returns {number} the rows from the focus to the top of what is in sight, or less if that is the root */
    scrolled() {
        return this.element.scrollTop ? this.element.scrollTop / this.brush.row - this.layout.focusRow : -Infinity;
    }

    /** @returns {number} how many rows above a new focus are to be in sight */
    rowsAbove() {
        const [{ tree, parent }] = this.scene.focus, rows = this.rowsInSight();
        if (tree.kind === 'callers' && parent)
            return Math.max(rows - 2 * CALLERS_IN_SIGHT, 0);
        return this.scene.trees.length > 1 && !parent ? Math.floor(rows / 2) - 1 : CALLERS_IN_SIGHT;
    }

    /**
     * @param {Scene} scene
     * @param {number | null} scrolled or else as it is, unless the focus has moved
     */
    show(scene, scrolled) {
        const hasMoved = scene.focus[0] !== this.scene.focus[0] ||
            scene.focus.length !== this.scene.focus.length || this.layout.rows.length === 0;
        const before = this.scrolled();
        this.scene = scene;
        scrolled ??= hasMoved ? -this.rowsAbove() : before;
        this.frames.replaceChildren();
        this.tiles.clear();
        this.arrange(Math.max(scrolled, 0) + this.rowsInSight());
        const row = this.layout.focusRow, width = this.graphWidth();
        this.element.scrollTop = Math.max(row + scrolled, 0) * this.brush.row;
        this.marks.focus.setAttribute('d', row || scene.trees.length > 1 ? this.brush.arrows(row, width) : '');
        this.point(undefined);
        this.paint();
    }

    resize() {
        if (this.element.clientWidth === this.width)
            this.paint();
        else
            this.show(this.scene, this.scene.focus[0].parent && this.scrolled() <= 0 ? -this.rowsAbove() : null);
    }

    paint() {
        const top = Math.floor(this.element.scrollTop / this.brush.row);
        const first = Math.max(top - 1 - (top - 1) % TILE_ROWS, 0), end = top + this.rowsInSight() + 2;
        if (!this.layout.isWhole && end + TILE_ROWS > this.layout.rows.length)
            this.arrange(2 * end);
        for (const [row, tile] of this.tiles) {
            if (row < first - TILE_ROWS || row >= end + TILE_ROWS) {
                tile.remove();
                this.tiles.delete(row);
            }
        }
        for (let row = first; row < end; row += TILE_ROWS)
            if (!this.tiles.has(row))
                this.tiles.set(row, this.frames.appendChild(this.drawTile(row)));
    }

    /**
     * @param {number} row
     * @returns {SVGGElement}
     */
    drawTile(row) {
        const { search } = this.scene, boxes = this.layout.rows.slice(row, row + TILE_ROWS).flat();
        const least = Math.min(boxes.map(box => box.width).sort((a, b) => b - a)[CROWD] ?? 0, LABEL_PIXELS);
        const tile = svg('g', {}, ...this.brush.drawSlivers(boxes.filter(box => box.width <= least), search));
        for (const box of boxes.filter(it => it.width > least))
            this.boxes.set(tile.appendChild(this.brush.draw(box, search)), box);
        return tile;
    }

    /**
     * @param {MouseEvent} event
     * @returns {Box | undefined} the one that it happened to
     */
    boxOf({ target, clientX, clientY }) {
        const element = target instanceof Element && target.closest('g');
        const { left, top } = this.sheet.getBoundingClientRect(), x = clientX - left - this.brush.margin;
        return (element && this.boxes.get(element)) ||
            this.layout.rows[Math.floor((clientY - top) / this.brush.row)]
                ?.find(box => x >= box.x && x < box.x + box.width);
    }

    /** @param {Box | undefined} box */
    point(box) {
        this.pointer = box;
        this.marks.pointer.setAttribute('d', box ? this.brush.outline(box) : '');
    }

    /**
     * @param {number} down rows
     * @param {number} right boxes
     */
    movePointer(down, right) {
        const { rows, focusRow } = this.layout, from = this.pointer ?? rows[focusRow][0];
        const row = rows[from.row + down] ?? [];
        // The pixels allow for rounding.
        const to = down === 0 ? row[row.findIndex(box => box.x === from.x) + right]
            : row.find(box => box.x + box.width > from.x + 1 && box.x + 1 < from.x + from.width);
        this.point(to ?? from);
    }

    /** @param {number} covered the pixels at the bottom that cannot be seen */
    revealPointer(covered) {
        this.sheet.style.marginBottom = `${covered}px`;
        const y = (this.pointer?.row ?? 0) * this.brush.row;
        const lowest = y + 2 * this.brush.row + covered - this.element.clientHeight;
        this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), y);
        this.paint();
    }
}
