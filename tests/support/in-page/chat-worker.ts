// Gets a reply where the probe cannot see it.

import { eachChunk, post } from './requests';

self.onmessage = async ({ data }) =>
  eachChunk(await post('/plain', { body: data }), (text) => postMessage(text));
