import * as combobox from '@zag-js/combobox';
import { normalizeProps, useMachine } from '@zag-js/preact';
import { options as preact, type VNode } from 'preact';
import { useId, useMemo } from 'preact/hooks';

// Zag writes the text back into the field in an effect. Put off until the next frame, as effects usually
// are, that would wipe out what has been typed since.
preact.requestAnimationFrame = (run) => queueMicrotask(run);

export interface Option {
  id: string;
  name: string;
  detail?: string;
  /** It leads to other options, so the list stays open. */
  leadsOn?: boolean;
  pick: () => void;
}

interface Props {
  /** Of the text field, for a label of its own. */
  id?: string;
  label: string;
  placeholder: string;
  class: string;
  text: string;
  onText: (text: string) => void;
  isOpen: boolean;
  onOpen: (isOpen: boolean) => void;
  options: Option[];
  /** Shown if there are no options. */
  hint: string;
}

/** A text field over a list. Its owner decides what the text offers. */
export function Combobox(props: Props): VNode {
  const { label, placeholder, text, onText, isOpen, onOpen, options, hint } = props;
  const ids = options.map(({ id }) => id);
  // A new collection moves the highlight, so one is made only when the options change.
  const collection = useMemo(() => combobox.collection({ items: ids }), [JSON.stringify(ids)]);
  const service = useMachine(combobox.machine, {
    id: useId(),
    ids: { input: props.id },
    collection,
    value: [],
    inputValue: text,
    open: isOpen,
    openOnClick: true,
    closeOnSelect: false,
    allowCustomValue: true,
    inputBehavior: 'autohighlight',
    selectionBehavior: 'preserve',
    positioning: { placement: 'bottom-start', sameWidth: false, overflowPadding: 8 },
    onInputValueChange: ({ inputValue, reason }) => reason === 'input-change' && onText(inputValue),
    onOpenChange: ({ open }) => onOpen(open),
    onValueChange: ({ value: [picked] }) => {
      const option = options.find(({ id }) => id === picked);
      option?.pick();
      if (option && !option.leadsOn) onOpen(false);
    },
  });
  const api = combobox.connect(service, normalizeProps);
  return (
    <div {...api.getRootProps()} class={`combobox ${props.class}`}>
      <div {...api.getControlProps()}>
        <input {...(api.getInputProps() as object)} aria-label={label} placeholder={placeholder} />
      </div>
      <div {...api.getPositionerProps()}>
        <div
          {...api.getContentProps()}
          role="listbox"
          class="panel options"
          aria-labelledby={undefined}
          aria-label={`${label}: options`}
        >
          {isOpen &&
            options.map(({ id, name, detail }) => (
              <div key={id} {...api.getItemProps({ item: id })}>
                <span>{name}</span> {detail && <small>{detail}</small>}
              </div>
            ))}
          {isOpen && options.length === 0 && (
            // biome-ignore lint/a11y/useFocusableInteractive: a list must hold an option, and this one cannot be picked
            <div role="option" aria-selected="false" aria-disabled="true" class="note">
              {hint}
            </div>
          )}
        </div>
      </div>
    </div>
  );
}
