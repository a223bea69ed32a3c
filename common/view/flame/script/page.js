// The controls above the graph and the line of figures beneath it, which never scroll away.

import { html, svg } from './dom.js';

const HELP = [
    ['Click', 'Zoom, also into folded or narrow frames'],
    ['Arrows', 'Move from frame to frame; Enter zooms'],
    ['Esc', 'Reset the zoom, and then the search'],
    ['/ or Ctrl-F', 'Search for text or a regular expression'],
    ['n', 'Zoom to the next match; so does Enter in the search'],
    ['i', 'Invert: start from where the cost is spent'],
    ['u', 'Unfold long chains of calls'],
    ['t', 'Switch between light and dark'],
    ['Back', 'Undo a zoom; the URL keeps the view'],
];

/**
 * @param {string} text
 * @param {string} hint
 * @returns {HTMLButtonElement}
 */
function button(text, hint) {
    return html('button', { id: text.toLowerCase(), title: hint }, text);
}

export class Page {
    /**
     * @param {string} title
     * @param {Element | null} legend of a differential
     * @param {string[]} caveats
     * @param {HTMLElement} graph
     */
    constructor(title, legend, caveats, graph) {
        this.search = html('input', {
            id: 'search', type: 'search', placeholder: 'Search (press /)', 'aria-label': 'Search',
            spellcheck: 'false', autocomplete: 'off',
        });
        this.buttons = {
            next: button('Next', 'Zoom to the next match (n)'),
            reset: button('Reset', 'Reset the zoom and the search (Esc)'),
            invert: button('Invert', 'Start from where the cost is spent (i)'),
            unfold: button('Unfold', 'Give every frame of a long chain a row (u)'),
            theme: button('Theme', 'Switch between light and dark (t)'),
            keys: button('Keys', 'Show the keys (?)'),
        };
        this.widths = html('select', { id: 'widths', 'aria-label': 'Widths' },
            html('option', { value: 'both' }, 'Widths: the greater'),
            html('option', { value: 'after' }, 'Widths: after'),
            html('option', { value: 'before' }, 'Widths: before'));
        this.found = html('span', { id: 'found', role: 'status' });
        this.help = html('div', { id: 'help', hidden: '' },
            ...HELP.map(([key, text]) => html('div', {}, html('kbd', {}, key), text)));
        this.name = html('div', { id: 'name' });
        this.figures = html('div', { id: 'figures' });

        const { next, ...others } = this.buttons;
        const second = html('div', { id: 'second' }, html('div', {}, this.search, next), this.found);
        legend?.removeAttribute('transform');
        if (legend)
            second.append(html('div', {}, svg('svg', { width: 350, height: 18 }, legend), this.widths));
        const bar = html('div', { id: 'bar' },
            html('h1', { title }, title), html('div', {}, ...Object.values(others)), second,
            ...caveats.map(text => html('div', { class: 'caveat' }, text)));
        this.element = svg('foreignObject', { width: '100%', height: '100%' },
            html('div', { id: 'page' }, bar, this.help, graph,
                html('div', { id: 'status' }, html('div', {}, this.name, this.figures))));
    }

    /**
     * @param {string} name
     * @param {string[]} phrases
     */
    showStatus(name, phrases) {
        this.name.textContent = name;
        this.figures.replaceChildren(...phrases.map(phrase => html('span', {}, `${phrase} `)));
    }

    toggleHelp() {
        this.help.hidden = !this.help.hidden;
        this.buttons.keys.setAttribute('aria-pressed', String(!this.help.hidden));
    }
}
