// Learns the model and usage of `streamText` from the telemetry hooks of AI SDK 7.

import { addUsage, type Counts, type Usage } from '../usage.ts';

/** What is kept of one request. */
export interface Follower {
  found: Counts & { model?: string };
  callId?: string;
  runningTools: number;
  isReleased?: boolean;
  onChange?: () => void;
}

interface Call {
  callId: string;
  operationId?: string;
  modelId?: string;
  usage?: Usage;
}

/** Gives a function that lets go of a request. */
export function followAiSdk(current: () => Follower | undefined): (request: Follower) => void {
  // Only a call's start runs in its request's context. The rest runs in that of whoever reads the stream.
  const byCall = new Map<string | undefined, Follower>();
  const on =
    (update: (request: Follower, call: Call) => void) =>
    (call: Call): void => {
      const request = byCall.get(call.callId);
      if (request) update(request, call);
      request?.onChange?.();
    };
  const integration = {
    onStart({ callId, operationId, modelId }: Call): void {
      const request = current();
      // A title, a rewritten query or a tool's own call is not the reply.
      if (operationId !== 'ai.streamText' || !request || request.runningTools || request.isReleased) return;
      byCall.delete(request.callId);
      byCall.set(callId, request);
      // The name that was asked for, since a failed call learns no other.
      Object.assign(request, { callId, found: { model: modelId } });
      request.onChange?.();
    },
    onLanguageModelCallEnd: on(({ found }, { usage }) => addUsage(found, usage)),
    onToolExecutionStart: on((request) => request.runningTools++),
    onToolExecutionEnd: on((request) => request.runningTools--),
  };
  // What `registerTelemetry` does, without depending on the SDK.
  const global = globalThis as { AI_SDK_TELEMETRY_INTEGRATIONS?: object[] };
  global.AI_SDK_TELEMETRY_INTEGRATIONS ??= [];
  global.AI_SDK_TELEMETRY_INTEGRATIONS.push(integration);

  return (request) => {
    request.isReleased = true;
    byCall.delete(request.callId);
  };
}
