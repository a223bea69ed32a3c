// The table of functions, which the search filters.

import { html } from './dom.js';
import { counted, label, percent } from './text.js';

/** @import { Cost } from './data.js' */
/** @import { Search } from './search.js' */
/** @import { Words } from './words.js' */

// Rows are added in such pages, as scrolling comes near the end.
const PAGE_ROWS = 100, NEAR_PIXELS = 400;
// A longer name is shortened. Its row's tooltip has it whole.
const NAME_CELLS = 120;

export class Table {
    /**
     * @param {Words} words
     * @param {(column: string) => void} sort
     * @param {(name: number) => void} choose
     */
    constructor(words, sort, choose) {
        this.words = words;
        this.profile = words.profile;
        this.choose = choose;
        const { unit } = words.figures;
        const suffix = `${words.profile.differential ? ' change' : ''}${unit && `, ${unit}`}`;
        this.headings = Object.entries({ self: `Self${suffix}`, inclusive: `Inclusive${suffix}`, name: 'Function' })
            .map(([column, text]) => {
                const button = html('button', { id: `by-${column}`, title: 'Sort by this column' }, text);
                button.addEventListener('click', () => sort(column));
                return { column, cell: html('th', { colspan: column === 'name' ? 1 : 2 }, button) };
            });
        this.caption = html('caption', {});
        this.body = html('tbody', {});
        this.element = html('div', { id: 'table', hidden: '' }, html('table', {}, this.caption,
            html('thead', {}, html('tr', {}, ...this.headings.map(it => it.cell))), this.body));
        this.element.addEventListener('scroll', () => {
            const { scrollTop, clientHeight, scrollHeight } = this.element;
            if (scrollTop + clientHeight + NEAR_PIXELS > scrollHeight)
                this.addRows();
        });
        /** @type {number[]} the names, in the order of the rows */
        this.functions = [];
        this.order = '';
        /** @type {Search | null} */
        this.search = null;
        this.chosen = -1;
    }

    /**
     * @param {string} column
     * @returns {number[]} the greatest first; in a differential, the greatest change
     */
    sorted(column) {
        const { profile, search } = this, { names } = profile;
        const functions = profile.functions().filter(name => !search || search.functions.has(name));
        if (column === 'name') {
            const { compare } = new Intl.Collator('en');
            return functions.sort((a, b) => compare(names[a].text, names[b].text));
        }
        const keys = new Float64Array(names.length);
        for (const name of functions) {
            const { before, after } = profile.sumsOf(name)[column === 'inclusive' ? column : 'self'];
            keys[name] = Math.abs(Number(after - before));
        }
        return functions.sort((a, b) => keys[b] - keys[a]);
    }

    /**
     * @param {string | undefined} order a column, with "-" before it for the reverse; or none, to hide it
     * @param {Search | null} search
     * @param {number} chosen the function whose callers and callees are shown
     */
    show(order, search, chosen) {
        this.element.hidden = !order;
        this.chosen = chosen;
        if (order && (order !== this.order || search !== this.search)) {
            const column = order.replace(/^-/, ''), isReversed = column !== order;
            this.order = order;
            this.search = search;
            this.functions = isReversed ? this.sorted(column).reverse() : this.sorted(column);
            const direction = isReversed === (column === 'name') ? 'descending' : 'ascending';
            for (const heading of this.headings)
                heading.cell.setAttribute('aria-sort', heading.column === column ? direction : 'none');
            this.caption.textContent = this.describe();
            this.body.replaceChildren();
            this.element.scrollTop = 0;
            this.addRows();
        }
        [...this.body.rows].forEach((row, i) => row.classList.toggle('chosen', this.functions[i] === chosen));
    }

    /** @returns {string} */
    describe() {
        const { least, differential } = this.profile;
        return `${counted(this.functions.length, this.search ? 'matching function' : 'function')}${
            differential ? ', by the size of their change' : ''}. Click one for its callers and callees.${
            least ? ` Those under ${this.words.figures.amount(least)} may be left out.` : ''}`;
    }

    /**
     * @param {'self' | 'inclusive'} column
     * @param {Cost} cost
     * @param {import('./change.js').Change} change
     * @returns {HTMLElement[]}
     */
    cellsOf(column, cost, change) {
        const { figures } = this.words, { differential, total } = this.profile;
        const [amount, beside] = differential ? figures.changeCells(cost, change)
            : [figures.number(cost.after), percent(cost.after, total.after)];
        const title = figures.line(cost, change);
        return [html('td', { title }, figures.marks[column], amount), html('td', { title }, beside)];
    }

    addRows() {
        const { judge } = this.words, first = this.body.rows.length;
        for (const id of this.functions.slice(first, first + PAGE_ROWS)) {
            const name = this.profile.names[id], { self, inclusive } = this.profile.sumsOf(id);
            const place = name.place && ` (${name.place})`;
            const button = html('button', { title: name.text }, label(name, NAME_CELLS), place);
            const row = html('tr', { class: id === this.chosen ? 'chosen' : '' },
                ...this.cellsOf('self', self, judge.ofSelf(name, self)),
                ...this.cellsOf('inclusive', inclusive, judge.ofCost(inclusive, name.presence)),
                html('td', {}, button));
            row.addEventListener('click', () => {
                button.focus();
                this.choose(id);
            });
            this.body.append(row);
        }
    }

    /** @param {number} step rows down from the one that has the keys, or from the heading */
    moveFocus(step) {
        const buttons = [...this.body.querySelectorAll('button')];
        buttons[buttons.findIndex(button => button === document.activeElement) + step]?.focus();
    }
}
