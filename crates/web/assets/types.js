// The shapes of the server's replies.

/** @typedef {{name: string, title: string, extension: string, syntax: string, symbols: string, installed: boolean}} Language */
/** @typedef {{score: number, bytes: number, chars: number, code_page?: string, uncounted?: string[], notes?: string[]}} Size */
/** @typedef {Size & {language: string, par?: number, variant?: string, verdict?: string}} ProgramRecord */
/** @typedef {{record: ProgramRecord, keywords: string[]}} Count */
/** @typedef {Record<string, unknown>} Settings */
/** @typedef {{source_base64: string, settings: Settings, version: string}} StoredFile */
/** @typedef {{path: string, is_built_in: boolean, record: ProgramRecord, file: StoredFile}} Listed */
/** @typedef {{record: ProgramRecord, file: StoredFile}} Copy */
/** @typedef {{root: string, tasks: {name: string, title: string | null}[], languages: Language[]}} Course */
/** @typedef {{statement: string, cases: string, programs: Listed[], errors: string[]}} TaskDetails */

export {};
