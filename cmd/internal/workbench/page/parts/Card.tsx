import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  class?: string;
  /** Goes at the far end of the title's line. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export const Card = ({ title, class: kind = "", aside, children }: Props) => (
  <section class={`card ${kind}`} aria-label={title}>
    <header>
      <h2>{title}</h2>
      {aside}
    </header>
    {children}
  </section>
);

export const Trouble = ({ text }: { text: string | undefined }) => (text ? <p class="trouble">{text}</p> : null);
