# Model-written questions that avoid their page's own wording, fixed before the ranking was tuned.
# Only `tuning` was used to choose weights. A number is a page of the joined manuals (see benchmarks/library.py),
# a text is a heading of the shipped reference, and null means that the library holds no answer.
tuning:
  manuals:
    How do I set up a throwaway login to practise with?: 33
    Which keystroke searches through commands I typed earlier?: 49
    Where do downloaded packages pile up on disk?: 89
    How can I make the kernel print fewer errors on the screen?: 109
    What replaced the old arp and iptunnel tools?: 129
    How do I get ls and grep to show colours?: 169
    How can I save a copy of the master boot record?: 189
    How do I protect my files in case the laptop is stolen?: 197
    How do I get back commits after deleting a branch?: 225
    How do I check in a script whether a string is empty?: 245
    Should a library be made more important because something important needs it?: 282
    Which characters are allowed when naming a package?: 306
    How is the room a package takes on disk worked out?: 314
    How does a program tell the system that it must be restarted?: 362
    What should happen when a program ships with no manual page?: 382
    Where may the kernel image be kept?: 468
    Where should files that a web or FTP site hands out be stored?: 477
    Is it safe to wipe what applications have cached?: 492
  reference:
    What goes in line 6 of a 9-line? I have a test on this tomorrow: "Line 6: security of the site, or wounds"
    Daft question but what's the difference between urgent and urgent surgical, and how long have we got for each?: Precedence and time limits
    Also what does the U in SALUTE stand for?: SALUTE spot report
    Which class does diesel belong to?: Classes of supply
    How do I show the helicopter where we are?: "Line 7: marking of the site"
    What does the Z at the end of a time mean?: Date-time group
    How accurate is a six figure grid?: Grid references
    When is a supply counted as amber?: LOGSTAT colours
  unanswerable:
    What does the manual say about work/rest cycles above 40 degrees?: null
    How do I bake sourdough bread?: null
    Who won the football world cup?: null
    What is the maximum range of a rifle?: null
    How do I purify river water?: null
    What is the dose of aspirin for a child?: null
    How often should the generator's oil be changed?: null
    What is the capital of France?: null
test:
  manuals:
    How do I hand a whole folder over to another owner and group?: 37
    How do hard links and symbolic links behave differently when the original is deleted?: 41
    Why don't the function keys reach Midnight Commander in my terminal?: 45
    How do I feed what one command prints into another?: 57
    How do I refer to a captured group when substituting with sed?: 61
    How do I finish setting up packages that were left half installed?: 85
    Can I go back to an earlier working copy of a package that broke?: 93
    How can I find out which person really sent a package to the archive?: 101
    How do I fake a dependency for software that I built myself?: 101
    Which programs can start the operating system on a UEFI machine?: 105
    How do I stop a driver from being loaded automatically?: 113
    What is the difference between PAM and NSS?: 117
    I forgot the administrator password but can take the drive out. What now?: 121
    Where do I put the credentials for the outgoing mail relay?: 137
    Which file lists the keys that may log in to my account remotely?: 141
    How can I run an untrusted downloaded app more safely?: 153
    How do I jump between folders without typing the full path?: 165
    How do I run the same command on every matching file?: 173
    How do I schedule a job for ten at night on working days?: 177
    Which tools let me alter the raw bytes of a file?: 193
    How do I duplicate a directory tree onto another machine?: 209
    Which filesystem suits a big external drive shared with Windows?: 213
    How is an ampersand escaped in XML?: 233
    What turns PostScript into an image for the printer?: 237
    How can I get at the contents of an RPM?: 241
    Does the contact address of the person looking after a package have to accept automated mail?: 286
    What sets a native source package apart from others?: 290
    Which helper is advised for writing the build script?: 294
    Whom should I ask before bumping the epoch?: 310
    How do I make sure only one provider of a virtual package is present at once?: 334
    How does the dynamic linker know which libraries a program needs?: 338
    What should a daemon's systemd unit be called?: 354
    Will jobs in cron.d be made up for if the machine was switched off?: 358
    Can two packages both alter the same settings file?: 370
    Who may add a port number to the list of services?: 374
    How do I unpack a source package by hand?: 394
    Which directories under opt are set aside for the administrator?: 474
    Why should Perl and Python be in a fixed place?: 480
    Which section of the manual pages covers device files?: 486
    Where is data kept that is queued to be dealt with later?: 498
  reference:
    Which lines must I send before the aircraft can take off?: The MEDEVAC 9-line
    What goes in line one?: "Line 1: pickup site"
    Whose radio channel do I give in the request?: "Line 2: frequency and call sign"
    What does bravo mean on line 3?: "Line 3: patients by precedence"
    How do I ask for a winch?: "Line 4: special equipment"
    How do I report stretcher cases and walking wounded?: "Line 5: patients by type"
    What letter says that an armed escort is needed?: "Line 6: security of the site, or wounds"
    What is the code for smoke?: "Line 7: marking of the site"
    How do I report that a patient is a prisoner?: "Line 8: nationality and status"
    Where do I mention a chemical hazard at the pickup?: "Line 9: contamination, or terrain"
    How soon must a priority patient be evacuated?: Precedence and time limits
    Do NATO cards use other letters than American ones?: Cards that letter the lines differently
    What does MIST stand for?: MIST casualty report
    What class are spare parts?: Classes of supply
    What should a logistics status report contain?: LOGSTAT supply report
    What does black mean for fuel?: LOGSTAT colours
    How do I report enemy that I have seen?: SALUTE spot report
    How do I write a DTG?: Date-time group
    How is the number nine pronounced on the radio?: Spelling letters and numbers
    What is the difference between over and out?: Radio procedure words
  unanswerable:
    How do I treat a snake bite?: null
    What is the tyre pressure of a Humvee?: null
    How deep should a latrine be dug?: null
    Who wrote Pride and Prejudice?: null
    How do I tie a bowline?: null
    What is the recipe for pancakes?: null
    How many days of leave does a sergeant get?: null
    What are the signs of hypothermia?: null
    How do I clean a machine gun?: null
    When does the moon rise tonight?: null
    How much weight can a mule carry?: null
    What is the best way to learn the violin?: null
