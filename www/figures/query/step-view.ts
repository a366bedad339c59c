import type { View } from "../../element/figure.js";
import type { Axis } from "./axis.js";
import type { QueryExecution } from "./execution.js";
import type { Messages } from "./messages.js";
import type { StepSnapshot } from "./snapshot.js";

/** One step of an execution, with the view settings to draw it. */
export interface StepView {
  execution: QueryExecution;
  snapshot: StepSnapshot;
  view: View;
  axis: Axis;
  messages: Messages;
  /** Set while a question is unanswered, so that the figure does not reveal later steps. */
  hidesFutureSteps: boolean;
}
