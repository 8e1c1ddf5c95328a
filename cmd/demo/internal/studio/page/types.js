// What the server sends. The Go types of the same names say what each field means.

/**
 * @typedef {object} Field
 * @property {string} id
 * @property {string} label
 * @property {string} [help]
 * @property {"number" | "vector" | "color" | "wheel" | "toggle" | "choice" | "text" | "file" | "button"} kind
 * @property {any} value Its type follows the kind.
 * @property {number} min
 * @property {number} max
 * @property {number} step
 * @property {string} [unit]
 * @property {string[]} [choices]
 * @property {number} automatic
 * @property {boolean} changed
 */

/** @typedef {{title: string, closed: boolean, fields: Field[]}} Group */
/** @typedef {{item: string, title: string, groups: Group[] | null}} Panel */
/** @typedef {{item: string, label: string, kind: string, color?: number[], hidden: boolean}} Entry */
/** @typedef {{title: string, entries: Entry[] | null, more: boolean}} Heading */
/** @typedef {{item: string, name: string, place: number[], aim: number[]}} Marker */

/**
 * @typedef {object} State
 * @property {number} number
 * @property {number} revision
 * @property {string} file
 * @property {string} device
 * @property {string} folder
 * @property {boolean} loading
 * @property {boolean} unsaved
 * @property {string} text
 * @property {string} undo
 * @property {string} redo
 * @property {string} problem
 * @property {string[] | null} conflicts
 * @property {string[] | null} warnings
 * @property {string} through
 * @property {Heading[]} outliner
 * @property {Panel} inspector
 * @property {Panel} grade
 * @property {Panel} settings
 */

/**
 * @typedef {object} Header
 * @property {number} revision
 * @property {number} lit
 * @property {number} framed
 * @property {number} serial
 * @property {string} source
 * @property {boolean} final
 * @property {number} samples
 * @property {number[]} size
 * @property {number} paperWhite
 * @property {number} peak
 * @property {number} clippedCode
 * @property {Marker[]} markers
 */

/** @typedef {{orbit?: number[], look?: number[], pan?: number[], fly?: number[], zoom?: number}} Motion */
/** @typedef {{do: string, item?: string, field?: string, value?: unknown, gesture?: string, place?: number[], motion?: Motion}} Command */

export {};
