// Sees what the page does with the browser's own classes. Instances stay native, and calls go on unchanged.

import { guarded } from '../guard.ts';
import { session } from '../link.ts';

/** Has `watch` see each new instance of a global class before the page does. */
export function onConstruct<Name extends 'WebSocket' | 'EventSource'>(
  name: Name,
  watch: (instance: InstanceType<(typeof window)[Name]>) => void,
): void {
  if (!window[name]) return;
  window[name] = new Proxy(window[name], {
    construct(target, args, newTarget) {
      const instance = Reflect.construct(target, args, newTarget);
      if (session) guarded(watch)(instance);
      return instance;
    },
  });
  window[name].prototype.constructor = window[name];
}

/** Has `observe` see each call of a method, before it runs. */
export function onCall<Target extends object, Args extends unknown[]>(
  prototype: Target,
  method: keyof Target & string,
  observe: (instance: Target, ...args: Args) => unknown,
): void {
  const own = Object.getOwnPropertyDescriptor(prototype, method);
  const value = new Proxy(prototype[method] as () => unknown, {
    apply(target, instance, args: Args) {
      if (session) guarded(observe)(instance, ...args);
      // Others may yet wrap a method that is inherited.
      return Reflect.apply(own ? target : Object.getPrototypeOf(prototype)[method], instance, args);
    },
  });
  Object.defineProperty(prototype, method, { configurable: true, writable: true, value });
}
