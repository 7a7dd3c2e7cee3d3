// What each scope allows, in words that finish "It may…".

/** @type {Record<string, string>} */
export const SCOPES = {
  notify: "be told of your turns, challenges and results",
  read: "see your birth date, your hands and secret plans, where you check in, and all else that only you see",
  play: "start, join, play and resign matches as you, rated ones too",
  collect: "check in as you, and publish the cards that you collected",
  account: "change or erase your account, and make more tokens",
};
