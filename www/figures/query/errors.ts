import { engineErrors } from "../../i18n/errors/engine.js";
import { queryErrors } from "../../i18n/errors/query.js";
import { tableErrors } from "../../i18n/errors/table.js";
import { timeErrors } from "../../i18n/errors/time.js";
import type { ErrorCatalogue } from "../../i18n/errors.js";

/** The translations of every library error that the query figure can receive. */
export const queryFigureErrors: readonly ErrorCatalogue[] = [engineErrors, queryErrors, timeErrors, tableErrors];
