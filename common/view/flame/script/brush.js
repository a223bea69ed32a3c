// Turns boxes into elements, as ../picture.c does for the picture.

import { svg } from './dom.js';
import { counted, label } from './text.js';

/** @import { Box } from './layout.js' */
/** @import { Search } from './search.js' */
/** @import { Words } from './words.js' */

export class Brush {
    /**
     * @param {Words} words
     * @param {DOMStringMap} measures
     */
    constructor(words, measures) {
        this.profile = words.profile;
        this.words = words;
        this.margin = Number(measures.margin);
        this.row = Number(measures.row);
        this.baseline = Number(measures.baseline);
        this.inset = Number(measures.inset);
        this.narrowest = Number(measures.narrowest);
        this.cell = Number(measures.cell);
        this.shades = Number(measures.shades);
    }

    /**
     * @param {Box} box
     * @param {Search | null} search
     * @returns {string}
     */
    classOf({ kind, frames }, search) {
        const [{ tree, name, parent }] = frames, { colour } = this.profile.names[name];
        const isAside = search?.own.length && !frames.some(frame => search.touches(frame));
        if (kind === 'rest')
            return search?.own.length && !isAside && !search.covers(parent) ? 'rest holds' : 'rest';
        if (isAside)
            return `${kind} aside`;
        const paint = this.profile.differential ? this.words.judge.classOf(frames[0])
            : `h${Math.floor(colour / this.shades)} s${colour % this.shades}`;
        const isMiddle = tree.kind === 'callees' && !parent;
        return `${kind} ${paint}${search?.picked[name] ? ' hit' : ''}${isMiddle ? ' middle' : ''}`;
    }

    /**
     * @param {Box} box
     * @returns {string}
     */
    labelOf({ kind, frames, width }) {
        const cells = Math.floor((width - 2 * this.inset) / this.cell);
        if (kind === 'frame')
            return cells > 0 ? label(this.profile.names[frames[0].name], cells) : '';
        const text = counted(frames.length, kind === 'band' ? 'folded frame' : 'narrow frame');
        return [text, text.replace(/ \w+ /, ' ')].find(it => it.length <= cells) ?? '';
    }

    /**
     * @param {Pick<Box, 'x' | 'row' | 'width'>} box
     * @returns {string} a path round it
     */
    outline({ x, row, width }) {
        return `M${(this.margin + x).toFixed(2)} ${row * this.row}v${this.row}h${width.toFixed(2)}v${-this.row}z`;
    }

    /**
     * @param {number} row
     * @param {number} width
     * @returns {string} a path of two arrows in the margins, which point at that row
     */
    arrows(row, width) {
        const y = (row + 0.5) * this.row, size = this.margin / 2;
        return `M${this.margin - 1} ${y}l${-size - 2} ${size}v${-2 * size}z` +
            `M${this.margin + width + 1} ${y}l${size + 2} ${size}v${-2 * size}z`;
    }

    /**
     * @param {Box} box
     * @param {Search | null} search
     * @returns {SVGGElement}
     */
    draw(box, search) {
        const x = this.margin + box.x, y = box.row * this.row, text = this.labelOf(box);
        const element = svg('g', { class: this.classOf(box, search) },
            svg('title', {}, this.words.titleOf(box)),
            svg('rect', { x: x.toFixed(2), y, width: box.width.toFixed(2), height: this.row }));
        if (text)
            element.append(svg('text', { x: (x + this.inset).toFixed(2), y: y + this.baseline }, text));
        return element;
    }

    /**
     * Elements are what takes a browser's time, so this makes only one for each colour.
     * @param {Box[]} boxes too narrow for a label
     * @param {Search | null} search
     * @returns {SVGPathElement[]}
     */
    drawSlivers(boxes, search) {
        /** @type {Map<string, string>} */
        const paths = new Map();
        for (const box of boxes) {
            const classes = this.classOf(box, search);
            paths.set(classes, (paths.get(classes) ?? '') + this.outline(box));
        }
        return Array.from(paths, ([classes, d]) => svg('path', { class: classes, d }));
    }
}
