# The seven drives. A user's own set has this form, and needs only each `name`.
# A template speaks of "this person", since notes may say I, she or he. The allocations are only a starting point.
- name: survival
  allocation: 0.18
  description: safety and resources
  template: This person cares about safety, health and money.
  cues:
    - saving money, paying off debt, a budget
    - worried about bills, rent and losing my income
    - insurance, a pension, an emergency fund
    - a secure, steady job with a salary
    - seeing the doctor about my health
    - avoiding danger and risk, staying safe
- name: status
  allocation: 0.12
  description: standing among others
  template: This person wants recognition and to be admired.
  cues:
    - getting a promotion or a senior title
    - winning an award, coming first in a competition
    - being praised and given credit in public
    - impressing people, showing off expensive things
    - comparing myself with rivals, envy of their success
    - my reputation, followers and likes
- name: meaning
  allocation: 0.10
  description: purpose
  template: This person wants to do good and serve a cause that matters.
  cues:
    - volunteering to help people in need
    - donating to charity
    - work that has a purpose and makes a difference
    - standing up for my principles, doing what is right
    - campaigning for a cause, the community or the planet
    - faith, legacy, what I leave for future generations
- name: connection
  allocation: 0.20
  description: belonging
  template: This person wants to be close to other people.
  cues:
    - spending time with friends
    - calling or visiting my mother, father, sister or brother
    - time with my partner and children
    - a dinner, a party or a birthday together
    - feeling lonely, missing someone
    - belonging to a team, chatting with colleagues and neighbours
- name: autonomy
  allocation: 0.12
  description: freedom
  template: This person wants to be independent and do things their own way.
  cues:
    - being my own boss, freelancing, starting a business
    - setting my own hours and schedule
    - refusing to be told what to do, hating to be micromanaged
    - making my own decisions without asking permission
    - doing it myself, alone, without help
    - quitting to be free of rules and commitments
- name: comfort
  allocation: 0.18
  description: ease
  template: This person likes to relax and take it easy.
  cues:
    - sleeping in, taking a nap, staying in bed
    - relaxing on the sofa watching television
    - ordering takeaway, comfort food and treats
    - a warm bath, a cosy quiet evening at home
    - avoiding effort, putting off chores, taking the easy option
    - keeping to my familiar routine
- name: curiosity
  allocation: 0.10
  description: understanding
  template: This person is curious and wants to learn new things.
  cues:
    - reading books and articles about science or history
    - taking a course, learning a language or a new skill
    - finding out how something works and why
    - running an experiment, solving a puzzle
    - exploring an unfamiliar place, visiting a museum
    - asking questions, researching a fascinating topic
