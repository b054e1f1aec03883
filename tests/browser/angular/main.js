// A chat in Angular with zone.js, compiled in the page. `window.transport` says what carries its replies.

import '@angular/compiler';
import { HttpClient, provideHttpClient } from '@angular/common/http';
import { Component, enableProdMode, inject, NgZone } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';

const PATH = '/api/reply';
/** A loop of checks is cut off here, so that it fails a test and does not hang the browser. */
const ENDLESS = 500;

/** Each gives `show` all events so far, and resolves at the reply's end. */
const TRANSPORTS = {
  async fetch(body, show) {
    const reader = (await fetch(PATH, { method: 'POST', body })).body.getReader();
    let events = '';
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      events += new TextDecoder().decode(read.value);
      show(events);
    }
  },
  xhr: (body, show, http) =>
    new Promise((complete) => {
      http
        .post(PATH, body, { observe: 'events', reportProgress: true, responseType: 'text' })
        .subscribe({ next: ({ partialText }) => partialText && show(partialText), complete });
    }),
  eventsource: (_, show) => listen(new EventSource(PATH), show),
  websocket(body, show) {
    const socket = new WebSocket(`ws://${location.host}${PATH}`);
    socket.onopen = () => socket.send(body);
    return listen(socket, show);
  },
};

function listen(source, show) {
  let events = '';
  return new Promise((resolve) => {
    // zone.js does not follow the `onmessage` of an EventSource.
    source.addEventListener('message', ({ data }) => {
      events += data;
      show(events);
      if (data.includes('[DONE]')) resolve(source.close());
    });
  });
}

class Chat {
  http = inject(HttpClient);
  zone = inject(NgZone);
  messages = [];
  checks = 0;
  redraws = false;

  constructor() {
    window.app = this;
  }

  /** New objects make Angular replace every message's nodes: a common slip, and harmless by itself. */
  get rows() {
    if (!this.redraws || this.checks > ENDLESS) return this.messages;
    return this.messages.map((message) => ({ ...message }));
  }

  async send(event, field) {
    Object.assign(marks, { send: event.timeStamp, token: undefined, events: '', isOver: false });
    const body = JSON.stringify({ q: field.value });
    const reply = { text: '' };
    this.messages.push({ text: field.value }, reply);
    field.value = '';
    const show = (events) => {
      marks.events = events;
      reply.text = Array.from(events.matchAll(/"content":"(.*?)"/g), ([, text]) => text).join('');
      if (reply.text) this.zone.runOutsideAngular(() => shown());
    };
    await TRANSPORTS[window.transport](body, show, this.http);
    marks.isOver = true;
  }

  ngAfterViewChecked() {
    this.checks++;
  }
}

Component({
  selector: 'chat-app',
  template: `
    @for (row of rows; track row) { <p>{{ row.text }}</p> }
    <input id="prompt" #field (keydown.enter)="send($event, field)">`,
})(Chat);

enableProdMode();
window.started = bootstrapApplication(Chat, { providers: [provideHttpClient()] }).then(() => {});
