# What the handlers' attributes cannot say. openapi.rs joins the two, and tests/clients checks the result
# against the running server.

document:
  openapi: 3.1.0
  info:
    title: Sagwan
    description: Long-term memory for AI agents. Replies may gain fields; requests may hold only those listed.
    license: {name: MIT, identifier: MIT}
  security: [{key: []}]
  components:
    securitySchemes:
      key: {type: http, scheme: bearer, description: A key from `sagwan keys create`.}
    schemas:
      Id: {type: string, pattern: "^[0-9a-f]{32}$"}
      Source: {type: string, enum: [user, agent, tool, external]}
      Failure:
        type: object
        required: [error]
        properties:
          error:
            type: object
            required: [code, message]
            properties:
              code:
                type: string
                enum: [invalid, unauthorized, forbidden, not_found, method_not_allowed, timeout, conflict,
                       too_large, too_many_requests, internal, unavailable]
              message: {type: string, description: The cause and the way out.}
              field: {type: string, description: The field or query parameter at fault.}
      Entry:
        type: object
        required: [id, text, at, source]
        properties:
          id: &id {$ref: "#/components/schemas/Id"}
          text: &text {type: string}
          at: &time {type: string, description: "RFC 3339, in the speaker's offset."}
          source: &source {$ref: "#/components/schemas/Source"}
          speaker: *text
          session: *text
          scope: *text
          key: *text
          replaces: *id
          meta: {description: The caller's own data.}
          batch: *text
      Period:
        type: object
        required: [from, to, precision]
        properties:
          from: &day {type: string, description: YYYY-MM-DD.}
          to: *day
          precision: {type: string, enum: [day, week, month, quarter, season, year, range]}
      Fact:
        type: object
        required: [id, subject, attribute, value, from, to, ended, source, dates, said_at, claims, entries]
        properties:
          id: *id
          subject: *text
          attribute: *text
          value: *text
          from: &maybe_day {type: [string, "null"], description: "YYYY-MM-DD, or null if open or unknown."}
          to: *maybe_day
          ended: &flag {type: boolean}
          source: *source
          precision: &maybe_text {type: [string, "null"]}
          to_precision: *maybe_text
          as_of: {type: [string, "null"], description: "With no known start, the day on which it was said to hold."}
          over_by: {type: [string, "null"], description: "With no known last day, a day by which it was over."}
          dates: &dates {type: string, description: Its dates in words.}
          said_at: *time
          claims: &ids {type: array, items: *id}
          entries: *ids
          ended_by: *maybe_text
      Plan:
        type: object
        required: [id, subject, attribute, value, end, "on", dates, source, said_at, entries]
        properties:
          id: *id
          subject: *text
          attribute: *text
          value: *text
          end: {type: boolean, description: "Whether it is to stop the value, not to start it."}
          "on": *maybe_day
          precision: *maybe_text
          dates: *dates
          source: *source
          said_at: *time
          entries: *ids
      Claim:
        type: object
        description: A claim or an alias, and what became of it.
        required: [id, status, verb, subject, attribute, value, dates, source, said_at, entries, rule, reason]
        properties:
          id: *id
          status: {type: string, enum: [accepted, pending, rejected, retracted]}
          verb: {type: string, enum: [set, end, plan, plan_end, alias]}
          subject: *text
          attribute: *text
          value: *text
          since: &maybe_period {oneOf: [{$ref: "#/components/schemas/Period"}, {type: "null"}]}
          until: *maybe_period
          dates: *dates
          source: *source
          said_at: *time
          reviewed: *flag
          entries: *ids
          quote: *maybe_text
          rule: {type: string, description: The name of the rule that decided it.}
          reason: {type: string, description: "That rule, in words."}
          because_of: *maybe_text
          masked: &masked {type: array, items: *text, description: The masking rules that found a secret in it.}
          excerpts:
            type: array
            description: In review and with `why`, the words that it came from.
            items:
              type: object
              required: [id, at, source, text]
              properties: {id: *id, at: *time, source: *source, text: *text}
      Added:
        type: object
        required: [id, new]
        properties:
          id: *id
          new: {type: boolean, description: False if its key and text were stored already.}
          masked: *masked
      Recall:
        type: object
        required: [context, entries, facts, complete]
        properties:
          context: {type: string, description: What a model reads. It never exceeds the limit.}
          entries:
            type: array
            items:
              allOf:
                - &entry {$ref: "#/components/schemas/Entry"}
                - {type: object, properties: {partial: *flag}}
          facts: &facts {type: array, items: {$ref: "#/components/schemas/Fact"}}
          complete: {type: boolean, description: Whether the context holds every entry that the request may see.}
          relevance: &number {type: number}
          explanation:
            type: array
            items:
              type: object
              required: [id, text, chosen, score, signals]
              properties:
                id: *id
                text: *text
                chosen: *flag
                score: *number
                signals: {type: object, additionalProperties: *number}
                referred_to_by: *id
                updates: *id

replies:
  health: &health {type: object, required: [status, version], properties: {status: *text, version: *text}}
  ready: *health
  me:
    type: object
    required: [key_id, ceiling, only_space, default_space, max_upload_bytes, now, version]
    properties:
      key_id: {type: [string, "null"], description: Null if the server asks for no key.}
      name: *maybe_text
      ceiling: *source
      only_space: *maybe_text
      default_space: *text
      per_minute: {type: [integer, "null"]}
      max_upload_bytes: &count {type: integer, minimum: 0}
      now: {type: string, description: "The server's clock, in its zone."}
      version: *text
  list_spaces:
    type: object
    required: [spaces, next]
    properties:
      spaces:
        type: array
        items:
          type: object
          required: [name, entries, written_at]
          properties: {name: *text, entries: *count, written_at: *text}
      next: &next {type: [string, "null"], description: "The cursor of the next page, if there is one."}
  stats:
    type: object
    required: [space, entries, text_bytes, from, to, records, sources, months, batches]
    properties:
      space: *text
      entries: *count
      text_bytes: *count
      from: *maybe_day
      to: *maybe_day
      records: &counts {type: object, additionalProperties: *count}
      sources: *counts
      months: *counts
      batches:
        type: array
        items:
          type: object
          required: [batch, records, stored_at]
          properties: {batch: *text, records: *count, stored_at: *text}
  add_entry: &added {$ref: "#/components/schemas/Added"}
  correct_entry: *added
  list_entries:
    type: object
    required: [entries, next]
    properties:
      entries: &entries {type: array, items: *entry}
      replaced: {type: array, items: *id, description: The entries of this page that a later version replaces.}
      next: *next
  show:
    type: object
    description: The record's fields as in an export, with its versions and the claims that cite it.
    required: [type, id, source, channel, at, stored_at]
    properties:
      type: {type: string, enum: [entry, claim, alias, decision, retraction, erasure]}
      id: *id
      source: *source
      channel: *text
      at: *time
      stored_at: *text
      versions: *entries
      cited_by: *ids
  forget:
    type: object
    required: [forgotten, claims, dry_run, out_of_reach]
    properties:
      forgotten: *count
      claims: *count
      rejected: *count
      dry_run: *flag
      preview: *entries
      out_of_reach: &texts {type: array, items: *text}
  undo_import:
    type: object
    required: [removed, claims, dry_run]
    properties: {removed: *count, claims: *count, rejected: *count, dry_run: *flag}
  import:
    type: object
    required: [added, skipped, batch, format, dry_run, sources, warnings, files]
    properties:
      added: *count
      skipped: {type: integer, description: "The sum of known, erased, conflicts, bad and dropped."}
      known: *count
      erased: *count
      conflicts: *count
      bad: *count
      dropped: *count
      restored: *count
      ignored: *count
      batch: *maybe_text
      format: *maybe_text
      dry_run: *flag
      sources: *counts
      undated: *count
      conflicting: *ids
      other_speakers: {type: array, items: *text, description: "In a chat, speakers who were not taken for the user."}
      warnings: *texts
      files:
        type: array
        items:
          type: object
          required: [name, format, records]
          properties: {name: *text, format: *text, records: *count}
      preview: *entries
  recall: &recall {$ref: "#/components/schemas/Recall"}
  standing_rules: *recall
  search:
    type: object
    required: [entries]
    properties:
      entries:
        type: array
        items: {allOf: [*entry, {type: object, required: [score], properties: {score: *number}}]}
  dates:
    type: object
    required: [dates]
    properties:
      dates:
        type: array
        items:
          allOf: [{$ref: "#/components/schemas/Period"}, {type: object, required: [text], properties: {text: *text}}]
  add_claim: &claim {$ref: "#/components/schemas/Claim"}
  add_alias: *claim
  accept: *claim
  reject: *claim
  retract: *claim
  facts:
    type: object
    required: [facts, plans, conflicts]
    properties:
      facts: *facts
      plans: {type: array, items: {$ref: "#/components/schemas/Plan"}}
      conflicts: &claims {type: array, items: *claim}
      claims: *claims
      aliases: *claims
  review:
    type: object
    required: [pending]
    properties:
      pending:
        type: array
        items:
          allOf: [*claim, {type: object, required: [conflict, current], properties: {conflict: *flag, current: *facts}}]

parameters:
  space:
    - name: space
      in: path
      required: true
      description: >-
        The space's name, percent-encoded. Names such as `..` survive only as `-` here, with `?space=NAME`.
      schema: *text
      example: mina
  id:
    - name: id
      in: path
      required: true
      description: An id, or at least its first four digits.
      schema: {type: string, pattern: "^[0-9a-fA-F]{4,32}$"}

formats:
  source: {enum: [user, agent, tool, external]}
  verb: {enum: [set, end, plan, plan_end]}
  named: {enum: [subject, attribute]}
  id: {pattern: "^[0-9a-fA-F]{32}$"}
  time: {type: [string, number, "null"], examples: ["2025-07-10T09:30:00+09:00"]}

failure:
  description: The request was refused or failed. With 429 and 503, Retry-After says when to try again.
  content:
    application/json:
      schema: {$ref: "#/components/schemas/Failure"}
