import { guarded, options } from '../link.ts';

/**
 * Has `watch` see each new instance of a global class before the page does. Its listeners then run
 * first, so a token is known before the page shows it. Instances stay native.
 */
export function onConstruct<Name extends 'XMLHttpRequest' | 'EventSource'>(
  name: Name,
  watch: (instance: InstanceType<(typeof window)[Name]>) => void,
): void {
  window[name] = new Proxy(window[name], {
    construct(target, args, newTarget) {
      const instance = Reflect.construct(target, args, newTarget);
      if (options) guarded(watch)(instance);
      return instance;
    },
  });
}

/** Has `observe` see each call of an instance's method, before it runs. */
export function onCall<Target extends object, Args extends unknown[]>(
  instance: Target,
  method: keyof Target & string,
  observe: (...args: Args) => void,
): void {
  Object.defineProperty(instance, method, {
    configurable: true,
    writable: true,
    value(...args: Args): unknown {
      guarded(observe)(...args);
      return Object.getPrototypeOf(instance)[method].apply(instance, args);
    },
  });
}
