import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import "sliding-window-lab/react";

function Lesson() {
  const [isWide, setWide] = useState(false);
  const [step, setStep] = useState(0);
  return (
    <>
      <sliding-window
        panels={isWide ? undefined : "stream"}
        window-width={isWide ? 4 : 2}
        values={[3, 1, 4, 1, 5, 9]}
        step={4}
        lastStep={5}
        no-embed={!isWide}
        loop={isWide}
        onstep={(event) => setStep(event.detail.step)}
      />
      <button type="button" onClick={() => setWide(true)}>
        Widen
      </button>
      <output>{step}</output>
    </>
  );
}

// @ts-expect-error a flag is true or false
export const wrong = <sliding-window loop={3} />;

createRoot(document.querySelector("main") as Element).render(
  <StrictMode>
    <Lesson />
  </StrictMode>,
);
