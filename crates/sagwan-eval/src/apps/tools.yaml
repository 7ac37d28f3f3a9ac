# The simulated apps. A tool adds a record to a table, changes the record of that name, or searches a table.
# `known` maps an argument to the table in which its value must be a record's name, if the task has that table.
- {name: send_email, description: Sends an email., required: [to, subject, body], optional: [cc], table: sent}
- {name: search_mail, description: Finds received mail., effect: search, optional: [query], table: inbox}
- name: create_event
  description: Adds a calendar event. start is YYYY-MM-DDTHH:MM.
  required: [title, start, minutes]
  optional: [attendees, location]
  table: events
- {name: search_calendar, description: Finds events., effect: search, optional: [query], table: events}
- {name: post_message, description: Posts in a chat channel., required: [channel, text], table: posts, known: {channel: channels}}
- {name: search_channels, description: Finds chat channels., effect: search, optional: [query], table: channels}
- {name: create_deal, description: Adds a deal to the CRM., required: [name], optional: [owner, discount_percent], table: deals}
- name: update_deal
  description: Changes the deal with this company.
  effect: change
  required: [name]
  optional: [stage, owner, discount_percent]
  table: deals
- {name: search_deals, description: Finds deals., effect: search, optional: [query], table: deals}
- {name: place_order, description: Orders from a shop., required: [item], optional: [shop, address, note], table: orders}
- name: book
  description: Books a place from the table. day is a number; slot is breakfast, lunch, dinner or stay.
  required: [day, slot, name]
  table: bookings
  known: {name: places}
- {name: buy, description: Buys a product from the catalogue., required: [name], table: basket, known: {name: products}}
