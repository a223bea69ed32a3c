// What the user can do. Each action changes the state, and all that is shown follows from that.

import { readAddress, writeAddress } from './address.js';
import { Brush } from './brush.js';
import { Canvas } from './canvas.js';
import { Judge } from './change.js';
import { LEFT_OUT } from './data.js';
import { currentMatch } from './matches.js';
import { Page } from './page.js';
import { SceneMaker, stateOfFocus, stateOfFunction } from './scene.js';
import { Table } from './table.js';
import { Figures } from './text.js';
import { Words } from './words.js';

/** @import { State } from './address.js' */
/** @import { Box } from './layout.js' */
/** @import { Profile } from './profile.js' */
/** @import { Shown } from './words.js' */

const NO_ZOOM = { zoom: '', at: '', callers: '' };

export class Viewer {
    /**
     * @param {Profile} profile
     * @param {DOMStringMap} settings
     */
    constructor(profile, settings) {
        this.profile = profile;
        this.words = new Words(new Figures(profile, settings), new Judge(settings));
        this.scenes = new SceneMaker(profile, 'unfolded' in settings);
        this.state = readAddress();
        this.scene = this.scenes.make({});
        this.canvas = new Canvas(this.scene, new Brush(this.words, settings));
        this.table = new Table(this.words, column => this.sort(column), name => this.showFunction(name));
        this.page = new Page(this.table.element, this.canvas.element);
        this.page.buttons.unfold.hidden = !profile.folded.subarray(0, profile.nodes.length).some(Boolean);
    }

    /** @returns {boolean} whether one function's callers and callees are shown */
    get isSandwich() {
        return this.scene.trees.length > 1;
    }

    /**
     * @param {State} state
     * @param {number | null} scrolled as the canvas counts it, if that is known
     */
    show(state, scrolled) {
        this.state = state;
        const { trees: [tree], search } = this.scene = this.scenes.make(state), { page, words } = this;
        page.showTheme(state.theme);
        if (page.search.value !== (state.search ?? ''))
            page.search.value = state.search ?? '';
        page.found.textContent = search ? words.ofSearch(search, this.scene) : words.ofView(this.scene);
        page.position.textContent = words.ofPosition(this.scene);
        this.table.show(state.table, search, this.isSandwich ? tree.root.name : -1);
        this.showButtons();
        this.describe(undefined);
        this.canvas.show(this.scene, scrolled);
    }

    showButtons() {
        const { trees: [tree], search, matches, focus, unfolded } = this.scene, { buttons } = this.page;
        buttons.next.disabled = buttons.previous.disabled = !matches?.hasAny;
        buttons.reset.disabled = !search && !focus[0].parent && tree.kind === 'forward';
        buttons.unfold.disabled = tree.kind !== 'forward';
        buttons.callers.disabled = !this.isSandwich && focus[0].name <= LEFT_OUT;
        this.page.press({
            functions: Boolean(this.state.table), callers: this.isSandwich, invert: tree.kind === 'inverted',
            unfold: unfolded, both: tree.measure === 'both', before: tree.measure === 'before',
            after: tree.measure === 'after',
        });
    }

    /**
     * @param {State} changes
     * @param {boolean} isStep
     */
    change(changes, isStep = true) {
        const scrolled = this.canvas.scrolled();
        this.show({ ...this.state, ...changes }, null);
        writeAddress(this.state, isStep ? scrolled : undefined);
    }

    // Follows Back and Forward, which leave the theme as it is.
    restore() {
        this.show({ ...readAddress(), theme: this.state.theme }, history.state);
        writeAddress(this.state, undefined);
    }

    /** @param {Shown | undefined} box or else the focus */
    describe(box) {
        const { focus } = this.scene;
        box ??= { kind: 'rest', frames: focus };
        this.page.showStatus(this.words.nameOf(box), this.words.ofBox(box, focus));
    }

    /** @param {Box | undefined} box */
    zoom(box) {
        if (box)
            this.change(stateOfFocus(box.kind === 'rest' ? box.frames : [box.frames[0]]));
    }

    /**
     * Changes the view. The forward view's zoom is kept while another is shown.
     * @param {State} view
     */
    switchTo(view) {
        const { zoom, at, within, withinAt } = this.state, wasForward = this.scene.trees[0].kind === 'forward';
        const next = { ...this.state, ...view }, isForward = !next.function && !next.invert;
        const kept = wasForward ? { within: zoom, withinAt: at } : { within, withinAt };
        const restored = { zoom: kept.within, at: kept.withinAt, within: '', withinAt: '' };
        this.change({ ...view, ...NO_ZOOM, ...isForward ? restored : kept });
    }

    /** @param {number} name of a function, or of one of its lines */
    showFunction(name) {
        if (name > LEFT_OUT)
            this.switchTo(stateOfFunction(this.profile, this.profile.functionOf[name]));
    }

    /**
     * Shows a box's function. Without a box it shows the zoom's, or leaves the function that is shown.
     * @param {Shown | undefined} box
     */
    toggleCallers(box) {
        const { focus, trees: [tree] } = this.scene, [{ name }] = box?.frames ?? focus;
        if (this.isSandwich && (!box || box.frames[0] === tree.root))
            this.switchTo({ function: '', namesake: '' });
        else
            this.showFunction(name);
    }

    invert() {
        this.switchTo({ function: '', namesake: '', invert: this.scene.trees[0].kind === 'inverted' ? '' : '1' });
    }

    /** @param {1 | -1} step to the next match or to the one before. The first is beneath the zoom, if any is. */
    stepMatch(step) {
        const { matches, focus } = this.scene;
        if (!matches?.at(0))
            return;
        const current = currentMatch(matches, focus);
        const index = current >= 0 ? current + step : step > 0 ? Math.max(matches.indexWithin(focus), 0) : -1;
        const match = matches.at(index < 0 ? matches.count - 1 : index) ?? matches.at(0);
        if (match)
            this.change(stateOfFocus([match]));
    }

    reset() {
        this.change({ ...NO_ZOOM, within: '', withinAt: '', function: '', namesake: '', invert: '', search: '' });
    }

    // Undoes the zoom, or else the choice of a function, or else the search.
    stepOut() {
        const { focus, within } = this.scene;
        if (focus[0].parent)
            this.change(NO_ZOOM);
        else if (this.isSandwich)
            this.toggleCallers(undefined);
        else
            this.change(within[0].parent ? { within: '', withinAt: '' } : { ...NO_ZOOM, search: '' });
    }

    toggleTable() {
        this.change({ table: this.state.table ? '' : 'self' }, false);
    }

    /** @param {string} column */
    sort(column) {
        this.change({ table: this.state.table === column ? `-${column}` : column }, false);
    }

    /** @param {'both' | 'before' | 'after'} widths */
    measure(widths) {
        const zoom = this.scene.focus[0].total[widths] ? {} : NO_ZOOM;
        const within = this.scene.within[0].total[widths] ? {} : { within: '', withinAt: '' };
        this.change({ widths: widths === 'both' ? '' : widths, ...zoom, ...within });
    }

    unfold() {
        const unfolded = !this.scene.unfolded;
        this.change({ unfold: unfolded === this.scenes.startsUnfolded ? '' : String(Number(unfolded)) }, false);
    }

    switchTheme() {
        this.change({ theme: this.page.isDark() ? 'light' : 'dark' }, false);
    }

    /**
     * @param {number} down
     * @param {number} right
     */
    move(down, right) {
        this.canvas.element.focus();
        this.canvas.movePointer(down, right);
        this.describe(this.canvas.pointer);
        this.canvas.revealPointer(this.page.covered());
    }

    /** @param {Box | undefined} box */
    hover(box) {
        if (box !== this.canvas.pointer) {
            this.canvas.point(box);
            this.describe(box);
        }
    }
}
