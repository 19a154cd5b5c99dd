# The corpus's publishers. sources.py explains the keys, and pins.json has each repository's commit and checksums.

# Training leaves these out together. A mirror without its original would teach that the original is a machine's.
mirrored:
  - [airbnb, written-listings]
  - [fewsum, written-reviews]
  - [health-pages, written-health]
  - [open-leaders, open-guides, written-guides]
  - [reddit-advice, written-advice]
  - [scitldr, arxiv, csl, written-abstracts]
  - [speeches, written-speeches]
  - [squality-summaries, written-plots]
  - [student-essays, textbook, written-essays]
  - [wikipedia, written-entries]
  - [writingprompts, written-stories]
  - [xsum, written-articles, written-digests]

repositories:

  # Paired sources: human texts, each with machine counterparts by models up to 2024. Rows that draw on the same human
  # texts have the same name, so that leaving a source out leaves all of it out.

  MarkGHX/BiScope:
    credit: Guo et al. 2024
    licence: CC BY-SA 4.0
    sources:
      - &arxiv
        name: arxiv
        genre: abstract
        reader: json
        files: ^Dataset/(?P<domain>Arxiv)/(?!.*_human)
        model: "{path.stem}"
        rename: {.*_: ""}
        kind: continued
        original: "{abs}"
        original_file: Dataset/{domain}/{domain}_human.json
        shares_opening: true
      - &creative
        <<: *arxiv
        name: writingprompts
        genre: fiction
        files: ^Dataset/(?P<domain>Creative)/(?!.*_human)
        kind: generated
        original: "{essay}"
        shares_opening: false
      - &yelp
        <<: *creative
        name: yelp
        genre: review
        files: ^Dataset/(?P<domain>Yelp)/(?!.*_human)
        kind: rewritten
        original: "{text}"
      - {<<: *arxiv, files: '^Paraphrased_Dataset/(?P<domain>Arxiv)/', kind: paraphrased}
      - {<<: *creative, files: '^Paraphrased_Dataset/(?P<domain>Creative)/', kind: paraphrased}
      - {<<: *yelp, files: '^Paraphrased_Dataset/(?P<domain>Yelp)/', kind: paraphrased}

  lexu27/ghostboost:
    credit: Ghostbuster's data, Verma et al. 2024
    licence: CC BY 3.0
    sources:
      - &ghostbuster
        name: student-essays
        genre: essay
        reader: text
        files: /gpt/
        model: gpt-3.5-turbo
        kind: generated
        original: "{text}"
        original_file: data/essay/human/{path.name}
      - {<<: *ghostbuster, files: /claude/, model: claude-1, shares_topic: false}

  ryuryukke/OUTFOX:
    credit: Koike et al. 2024
    licence: Apache-2.0
    sources:
      - &outfox
        name: school-essays
        genre: essay
        reader: pickle
        files: (?P<split>test)_outfox_attacks
        model: gpt-3.5-turbo+outfox
        rename: {chatgpt: gpt-3.5-turbo, _: "-"}
        kind: generated
        original: "{text}"
        original_file: data/common/{split}/{split}_humans.pkl
      - {<<: *outfox, files: '(?P<split>valid|test)_lms', model: "{path.parts[1]}"}
      - {<<: *outfox, files: '(?P<split>test)_attacks', model: "{path.parent.name}+dipper", kind: paraphrased}

  baoguangsheng/fast-detect-gpt:
    credit: Bao et al. 2024
    licence: MIT
    sources:
      - &squad
        name: wikipedia
        genre: encyclopedia
        reader: json-columns
        files: squad_
        texts: ["{sampled}"]
        model: "{path.stem}"
        rename: {\.raw_data: "", '.*_|-20\d\d-?\d\d-?\d\d|meta-': "", chatgpt$: gpt-3.5-turbo}
        kind: base
        original: "{original}"
        shares_opening: true
      - &writing {<<: *squad, name: writingprompts, genre: fiction, files: writing_}
      - &xsum {<<: *squad, name: xsum, genre: news, files: xsum_}

  baoguangsheng/glimpse:
    credit: Bao et al. 2025
    licence: MIT
    sources:
      - &news {<<: *xsum, name: bulgarian-news, files: bulgarian_, language: bg, kind: generated, shares_opening: false}
      - {<<: *news, name: indonesian-news, files: indonesian_, language: id}
      - {<<: *news, name: russian-texts, genre: mixed, files: russian_, language: ru}
      - &pubmed {<<: *squad, name: pubmed, genre: abstract, files: pubmed_, kind: continued}
      - {<<: *writing, kind: continued}
      - {<<: *xsum, kind: continued}

  innerfirexy/EvoBench:
    credit: a copy of EvoBench
    licence: MIT
    sources:
      - {<<: *pubmed, name: peerread, genre: peer-review, files: peerread_}
      - *pubmed
      - {<<: *writing, kind: continued}
      - {<<: *xsum, kind: continued}

  Jiaqi-Chen-00/ImBD:
    credit: Chen et al. 2025
    licence: Apache-2.0
    sources:
      - {<<: *xsum, files: xsum_generation, texts: ["{rewritten}"], kind: continued}
      - &rewrite {<<: *xsum, files: xsum_rewrite, texts: ["{rewritten}"], kind: rewritten, shares_opening: false}
      - {<<: *rewrite, name: portuguese-web, genre: mixed, files: Portuguese_, language: pt}
      - {<<: *rewrite, name: spanish-web, genre: mixed, files: Spanish_, language: es}
      - {<<: *rewrite, name: wikipedia, genre: encyclopedia, files: squad_}
      - {<<: *rewrite, name: writingprompts, genre: fiction, files: writing_}
      - {<<: *rewrite, name: pubmed, genre: abstract, files: pubmed_, shares_opening: true} # "Question: ... Answer:"

  ranhli/l2r_data:
    credit: Hao et al. 2024
    licence: CC BY 3.0
    sources:
      - &l2r
        name: arxiv
        genre: abstract
        reader: json
        files: (AcademicResearch|TechnicalWriting|TravelTourism)/(?!human) # the third repeats the second's abstracts
        model: "{path.stem}"
        rename: {gpt-3-: gpt-3.5-}
        kind: rewritten
        original: "{text}"
        original_file: "{path.parent}/human.json"
      - {<<: *l2r, name: wikipedia, genre: encyclopedia, files: '(ArtCulture|Business|GovernmentPublic|Sports)/(?!human)'}
      - {<<: *l2r, name: student-essays, genre: essay, files: 'EducationMaterial/(?!human)'}
      - {<<: *l2r, name: film-reviews, genre: review, files: 'Entertainment/(?!human)'}
      - {<<: *l2r, name: climate-reports, genre: report, files: 'Environmental/(?!human)'}
      - {<<: *l2r, name: finance-forum, genre: forum, files: 'Finance/(?!human)'}
      - {<<: *l2r, name: food-reviews, genre: review, files: 'FoodCusine/(?!human)'}
      - {<<: *l2r, name: court-opinions, genre: legal, files: 'LegalDocument/(?!human)'}
      - {<<: *l2r, name: writingprompts, genre: fiction, files: 'LiteratureCreativeWriting/(?!human)'}
      - {<<: *l2r, name: pubmed, genre: abstract, files: 'MedicalText/(?!human)'}
      - {<<: *l2r, name: xsum, genre: news, files: 'NewsArticle/(?!human)'}
      - {<<: *l2r, name: blogs, genre: forum, files: 'OnlineContent/(?!human)'}
      - {<<: *l2r, name: dialogues, genre: dialogue, files: 'PersonalCommunication/(?!human)'}
      - {<<: *l2r, name: yelp, genre: review, files: 'ProductReview/(?!human)'}
      - {<<: *l2r, name: scripture, genre: scripture, files: 'Religious/(?!human)'}

  # Essays, stories and abstracts by models.

  swombat/model-personality-corpus-v2:
    credit: Tenner and Tenner 2026
    licence: CC BY 4.0
    sources:
      - name: free-essays
        genre: essay
        reader: free-essay
        topic: "{prompt} {version}" # there are only five prompts
        model: "{model}"
        kind: recent
        older: ^(claude-3-opus|gpt-4o)

  sam-paech/slop-score:
    credit: Paech 2025
    licence: MIT
    sources:
      - &slop
        name: slop-stories
        genre: fiction
        reader: slop-score
        keep: {is_story: "True"}
        topic: slop {prompt_index}
        model: "{model}"
        kind: recent
        older: ^(gpt-4o|llama-3|mistral-nemo)
      - {<<: *slop, name: slop-essays, genre: essay, keep: {is_story: "False"}}

  xlr8harder/llm-compliance:
    credit: SpeechMap
    licence: Apache-2.0
    sources:
      - name: speechmap
        genre: opinion
        reader: json
        keep: {compliance: ^COMPLETE$}
        texts: ["{response[choices][0][message][content]}"]
        topic: "{question}"
        model: "{model}"
        kind: recent
        older: ^(deepseek-chat$|gemini-1\.5|gpt-4o|grok-2|llama-3)
        remove: ['(?s)\A.*</think>']

  ngocminhta/FAID:
    credit: Ta et al. 2025
    licence: MIT
    sources:
      - &faid
        name: faid-essays
        genre: essay
        reader: json
        files: Unseen_Domain
        skip: {text: '[\u1ea0-\u1ef9ơưđ]'} # Vietnamese
        topic: "{text}" # the prompts are not published
        model: "{path.parent.name}"
        rename: {-text$: ""}
        kind: generated
      - <<: *faid
        name: faid-abstracts
        genre: abstract
        files: /(FAIDSet|Unseen_Generator)/
        topic: "{path.parts[1]} {path.stem} {number}" # a line is about the same paper in each family's file
        remove:
          - '(?is)(?<=[.\n])[^.\n]*(?:key ?word(?:s|ing)|key (?:terms|concepts)(?=\W*:|[^.]{0,40} (?:include|are)\b)).*'

  kobihackenburg/scaling-LLM-persuasion:
    credit: Hackenburg et al. 2025
    licence: MIT
    sources:
      - name: persuasion
        genre: opinion
        reader: table
        skip: {model: human, parameters: '^[0-5]\.'} # models of under six billion parameters ramble
        texts: ["{response}"]
        topic: "{issue_short}"
        model: "{model}"
        kind: generated

  # Books, papers, speeches and web pages by people, from before 2022.

  dbamman/litbank:
    credit: Bamman et al. 2019
    licence: CC BY 4.0; the novels are in the public domain
    sources:
      - {name: novels, genre: fiction, reader: novel, topic: "{path.stem}"}

  nltk/nltk_data:
    credit: US presidents
    licence: public domain
    sources:
      - name: speeches
        genre: opinion
        reader: speeches
        topic: "{name}"
        replace:
          '(?i)\[[^\]]*\]|\(? ?\b(?:applause|laughter)[^()\n]{0,20}\)|THE PRESIDENT[:.]': "" # the transcriber's words
          '(?<=\p{Ll}{2})-(?=(?:an?|and|the|but|or|that|which|we|it|not|to|in|for|as|is) )': " - " # a lost dash

  amir-zeldes/gum:
    credit: Zeldes 2017
    licence: CC BY and CC BY-SA
    sources:
      - &gum
        name: gum-papers
        genre: abstract
        reader: conllu
        files: GUM_academic
        skip: {dateCreated: '^202[2-9]', dateModified: '^202[2-9]'}
        topic: "{path.stem}"
        drop_citations: true
      - {<<: *gum, name: gum-biographies, genre: encyclopedia, files: GUM_bio}
      - {<<: *gum, name: gum-court, genre: legal, files: GUM_court}
      - {<<: *gum, name: gum-interviews, genre: news, files: GUM_interview}
      - {<<: *gum, name: gum-news, genre: news, files: GUM_news}
      - {<<: *gum, name: gum-travel, genre: encyclopedia, files: GUM_voyage}

  UniversalDependencies/UD_English-EWT:
    credit: Silveira et al. 2014
    licence: CC BY-SA 4.0
    sources:
      - &ewt {name: ewt-answers, genre: forum, reader: ewt, files: /answers/, topic: "{path.stem}"}
      - {<<: *ewt, name: ewt-email, files: /email/}
      - {<<: *ewt, name: ewt-newsgroups, files: /newsgroup/}
      - {<<: *ewt, name: ewt-reviews, genre: review, files: /reviews/}
      - {<<: *ewt, name: ewt-blogs, files: /weblog/}

  abachaa/MedQuAD:
    credit: Ben Abacha and Demner-Fushman 2019
    licence: CC BY 4.0
    sources:
      - name: health-pages
        genre: health
        reader: medquad
        topic: "{path.parent}/{path.stem}"
        drop_paragraphs: These resources|This condition is inherited in|The parents of an individual with|Watch the video|To enlarge the
        drop_stock_paragraphs: true

  UKPLab/f1000rd:
    credit: Kuznetsov et al. 2022
    licence: CC BY-SA 4.0
    sources:
      - &f1000
        name: f1000-papers
        genre: abstract
        reader: f1000
        files: ^(?!.*/reviews/)
        topic: f1000 {path.parts[2]} # a paper and its reviews
        remove: # superscripts arrive as numbers with a space on either side: "as shown 1 , 2 ."
          - "(?m)(?<=\\S) \\d{1,3}(?: ?[,–-] \\d{1,3})*(?= [.,;:)])|(?<=\\pL) \\d{1,3}(?: [,–-] \\d{1,3})+| (?=-\\pL{3})\
            |(?<=\\b\\p{Ll}{5,}|\\)|al\\.)(?<!about|after|around|between|figure|table|under|ly) \\d{1,2}(?:, \\d{1,2})*\
            (?=[.,;](?: |$)| (?:and|are|as|by|for|from|has|have|in|is|that|was|were|which|with) )"
        drop_paragraphs: Creative Commons|^Are the conclusions|^(?:All|No) data |^The data referenced|^Written inf
        drop_citations: true
      - {<<: *f1000, name: f1000-reviews, genre: peer-review, files: /reviews/}

  allenai/scitldr:
    credit: Cachola et al. 2020
    licence: Apache-2.0
    sources:
      - name: scitldr
        genre: abstract
        reader: scitldr
        skip: # the abstracts that a paired source has too
          paper_id: "H1eUz1rKPr|HkwBEMWCZ|r1xOmNmxuN|SkT5Yg-RZ|B1lqDertwr|H1lK_lBtvS|rJevYoA9Fm|Hye_V0NKwr|S1lvm305YQ\
            |B1l4SgHKDH|Hk8XMWgRb|rJl-b3RcF7|B1e0X3C9tQ|B12Js_yRb|r1xN5oA5tm|Bylnx209YX|S1gUsoR9YX|B1QRgziT-\
            |Hkbd5xZRb|rylSzl-R-|Hki-ZlbA-|SkZxCk-0Z|SkEqro0ctQ|HkwVAXyCW|rJg8yhAqKm|B1KJJf-R-"
        topic: "{paper_id}"
        replace: # LaTeX
          '[~ ]?\\cite\w*\{[^{}]*\}': ""
          '\\(?:emph|text\w\w)\{([^{}]*)\}|\{\\(?:em|it|bf) ([^{}]*)\}|\\(?=[%&_])': '\1\2'

  philschatz/sociology-book:
    credit: OpenStax
    licence: CC BY 3.0
    sources:
      - name: textbook
        genre: essay
        reader: text
        keep: {text: '(?s)---\n(?P<title>[^\n]*).*?---\n(?P<body>.*)'}
        texts: ["{body}"]
        topic: "{title}" # its two editions share titles, and much of their text
        remove:
          - '(?ms)^#+ (?:Summary|Section Quiz|Short Answer|Further Research|References|Glossary).*'
          - '\{:[^{}]*\}|</?(?:span|em|strong|sup|sub|u|q|cite)\b[^<>]*>|\\(?=\W)|(?<=\])\[\d+\]' # kramdown
        drop_paragraphs: '^\s*[<!{]|\[link\]' # "[link]" stands for the number of a figure or table
        drop_citations: true

  nishkalavallabhi/OneStopEnglishCorpus:
    credit: Vajjala and Lučić 2018
    licence: CC BY-SA 4.0
    sources:
      - {name: onestop-news, genre: news, reader: onestop, topic: "onestop {article}"}

  python/peps:
    credit: the PEPs' authors
    licence: public domain; the seven that do not say so are left out
    sources:
      - name: peps
        genre: technical
        reader: pep
        keep: {whole: '(?i)public\s+domain'}
        topic: "{path.stem}"
        replace: {"``": "", '(?::\w+:)?`([^`<\n]+?)(?: ?<[^<>`\n]*>)?`_{0,2}': '\1'} # reStructuredText

  # Everyday writing by people, from before ChatGPT.

  nbertagnolli/counsel-chat:
    credit: Bertagnolli 2020
    licence: MIT; the answers remain the therapists'
    sources:
      - name: counselchat
        genre: advice
        reader: table
        skip: {answerText: '¿|\b(?:que|para|una)\b'} # with a Spanish translation
        at_most: {therapistURL: 25}
        texts: ["{answerText}"]
        topic: counselchat {questionID}
        replace:
          '(?<=[\p{Ll})"”][.!?:]+[)"”]?)(?=\p{Lu}[\p{Ll} ''’]|\d\. ?\p{Lu})': "\n" # lost paragraph breaks
          '(?<=\p{Ll}{2},|\b\p{L}\p{Ll}{4,})(?=\p{Lu}(?:\p{Ll}+,? |[ ''’]))': "\n" # the same after a greeting or heading
        drop_stock_paragraphs: true

  venkatasg/Advice-EMNLP2020:
    credit: Govindarajan et al. 2020
    licence: MIT; the replies remain their authors'
    sources:
      - name: reddit-advice
        genre: advice
        reader: reddit
        topic: reddit {post}
        replace: # the tokeniser's spaces
          '(?i) (?=(?:n[''’]t|[''’](?:s|m|d|re|ve|ll)|nt)\b|[%…+]|\.\.|[.,!?]+ ?["”)])': ""
          '(?i)\b(i(?= (?:m|d|ve)\b)|(?:you|they|we)(?= ve\b)|(?:you|they)(?= re\b)|(?:that|there|what|s?he)(?= s\b)) ': '\1'
          '(?i)\b(gon(?= na\b)|got(?= ta\b)|can(?= not\b(?! only))) ': '\1'
          '" ([^"]*?) "': '"\1"'
          ' ([''‘]) ([^''‘’]{1,60}?) ([''’])(?= |$)': ' \1\2\3'
          '(?<=[“‘#]) | (?=”)|(?<=s) (?=[''’] )': ""
          ' / ': /
          '(?<=\d) - (?=\d)': "-"
          '(?i)(?<=\w) - (?!(?:i|you|your|he|she|it|its|we|they|the|a|an|and|but|or|so|if|that|this|there|not|just|my|which|like|no|as|for|maybe|even|especially|do|don|what|when|is)\b)(?=\w)': "-"
          '(?<=\p{Ll}[.!?])(?=\p{Lu})': " "
        drop_sentences: (?i)\b(?:edit|eta|tl;?dr) ?[:]|will be removed
        remove: ['\*+ ?', '(?<=\s)_+ ', '&\w+ ?; ?|#x200B ?; ?']

  woodstock-dev/code-challenge-10-18-2023:
    credit: the users of bicycles.meta.stackexchange.com, from a copy of its data dump
    licence: CC BY-SA 2.5 to 4.0
    sources:
      - name: stack-meta
        genre: forum
        reader: stack-exchange
        keep: {date: '^(?:201|202[01]|2022-(?:0|10))'}
        topic: stack-meta {thread}
        drop_stock_paragraphs: true

  nyu-mll/SQuALITY:
    credit: Wang et al. 2022
    licence: CC BY; the stories are under the Project Gutenberg licence
    sources:
      - name: squality-stories
        genre: fiction
        reader: json
        texts: ["{document}"]
        topic: squality {metadata[passage_id]}
        replace:
          '(?s)\A.{1500}.*?\n *\n': "" # credits, the blurb and the transcriber's note
          '(?<=\S) *\n *(?=\S)': " " # hard wrapping
          ' (?=[,.;:!?]+["''])': "" # left where italics ended
      - name: squality-summaries
        genre: summary
        reader: json
        within: [questions, responses]
        texts: ["{response_text}"]
        topic: squality {metadata[passage_id]}

  abrazinskas/FewSum:
    credit: Bražinskas et al. 2020
    licence: MIT; the reviews remain their authors'
    sources:
      - name: fewsum
        genre: review
        reader: table
        texts: ["{rev1}", "{rev2}", "{rev3}", "{rev4}", "{rev5}", "{rev6}", "{rev7}", "{rev8}", "{summ1}", "{summ2}", "{summ3}"]
        topic: fewsum {group_id}
        replace: {" / ": /, '(?<=\p{Ll}{2}[.!?]+)(?=\p{Lu}[\p{Ll} ])': " "} # spaces gained and lost in publishing

  open-organization/open-org-leaders-manual:
    credit: Red Hat, The Open Organization Leaders Manual
    licence: CC BY-SA 4.0
    sources:
      - name: open-leaders
        genre: guide
        reader: markdown
        skip: {path: '^(?:colophon|contents|contributors|copyright|learn-more)\.'}

  todogroup/todogroup.org:
    credit: TODO Group, Linux Foundation
    licence: CC BY 4.0
    sources:
      - {name: todo-guides, genre: guide, reader: markdown, drop_stock_paragraphs: true}

  braydie/HowToBeAProgrammer:
    credit: Robert L. Read 2002
    licence: CC BY-SA 4.0
    sources:
      - {name: programmer-advice, genre: guide, reader: markdown, remove: ['(?m)^Next .*']}

  18F/18f.gsa.gov:
    credit: 18F
    licence: CC0
    sources:
      - name: f18-blog
        genre: guide
        reader: markdown
        drop_sentences: '18F|\w@\w'
        drop_stock_paragraphs: true
        passages: 5

  18F/handbook:
    credit: US General Services Administration, TTS Handbook
    licence: CC0
    sources:
      - name: tts-handbook
        genre: guide
        reader: markdown
        drop_sentences: '#\pL|\w@\w' # chat channels and addresses
        drop_stock_paragraphs: true

  alan-turing-institute/the-turing-way:
    credit: The Turing Way Community
    licence: CC BY 4.0
    sources:
      - name: turing-way
        genre: guide
        reader: markdown
        skip: {path: LICENSE}
        remove: [' ?\[?\{(?:cite|term)[\w:]*\}[\w:,-]+\]?'] # citations and pointers to the glossary
        drop_paragraphs: '\p{Lu}[.,] \(20\d\d' # references
        drop_sentences: 'Scriberia|Tweet by|\w@\w|#\d' # captions, addresses and issue numbers
        drop_stock_paragraphs: true

  Heitorcp/airbnb_boston:
    credit: Inside Airbnb; Boston's hosts
    licence: CC0
    sources:
      - name: airbnb
        genre: promotion
        reader: table
        at_most: {host_id: 10}
        texts: ["{description}", "{neighborhood_overview}", "{host_about}"]
        topic: airbnb {host_id}
        replace: {'(?s)<b>License number.*': "", '<b>.*?</b>|\s*(?:<br />|\r?\n)\s*': "\n"}
        drop_stock_paragraphs: true

  Azure-Samples/search-dotnet-asp-net-mvc-jobs:
    credit: City of New York; Microsoft
    licence: MIT; the advertisements are New York City's open data
    sources:
      - name: city-jobs
        genre: promotion
        reader: json
        within: [value]
        texts: ["{job_description}"]
        topic: city-jobs {agency}
        replace:
          '(?s)(?:â€¢|ï‚|Â·|[•·\t]|:  |  (?:[-*o]|1[.)]) ).*': "" # from the first list on
          ' {3,}|(?<=[.!?]) {2}': "\n"
        drop_sentences: ¿ # a lost character
        drop_stock_paragraphs: true

  remoteintech/remote-jobs:
    credit: Remote In Tech's contributors
    licence: CC0 at this commit; the blurbs are often the companies' own
    sources:
      - name: company-blurbs
        genre: promotion
        reader: markdown
        keep: {text: '(?s)# Company blurb\n(?P<blurb>.*?)(?:\n# |$)'}
        texts: ["{blurb}"]

  ozlerhakan/mongodb-json-files:
    credit: Özler 2015; Manning Publications
    licence: CC0; the blurbs remain Manning's
    sources:
      - name: book-blurbs
        genre: promotion
        reader: json
        keep: {longDescription: .}
        texts: ["{longDescription}"]
        topic: book {title}
        replace: # spaces stand for line breaks, and three for an apostrophe or a dash
          '(?<=\pL) {3}(?=(?:s|t|d|m|ll|re|ve)\b)': "'"
          '(?<=\w) {3}(?=\p{Ll})': " - "
          ' {3,}': "\n"
          ' {2}(?=\p{Ll})': " "
          '(?<![.!?]) {2}': "\n"
        remove: ['(?m)^[\p{Ll}*].*'] # the rest of a list
        drop_stock_paragraphs: true

  chocolatey-community/chocolatey-packages:
    credit: Chocolatey's maintainers
    licence: Apache-2.0; the blurbs are often the vendors'
    sources:
      - {name: software-blurbs, genre: promotion, reader: nuspec, remove: ['(?s)\n# .*'], drop_stock_paragraphs: true}

  pyvideo/data:
    credit: PyVideo; the speakers
    licence: CC0
    sources:
      - name: talk-pitches
        genre: promotion
        reader: json
        texts: ["{description}"]
        replace: # reStructuredText
          '\r': ""
          '(?m)^.+\n[-=~^]{3,}$|^\| ': ""
          '(?<=\S) *\n *(?![-*•] |\d\. )(?=\S)': " "
          '`+([^`<]+?)(?:\s*<[^<>`]*>)?`+_*': '\1'
          '\\(?=\W)': ""
        drop_stock_paragraphs: true

  dotnet-foundation/website:
    credit: .NET Foundation; the speakers
    licence: MIT
    sources:
      - {name: speaker-bios, genre: biography, reader: markdown, drop_stock_paragraphs: true}

  # Everyday writing by models.

  paul-rottger/ai-distortion:
    credit: Röttger et al. 2026
    licence: CC BY 4.0
    sources:
      - &distortion
        name: distortion
        genre: opinion
        reader: table
        keep: {model_input_condition: based}
        texts: ["{paragraph}"]
        topic: "{proposition}"
        model: "{model_name}"
        kind: recent
        replace: &unquote {'(?s)\A\s*["“]([^"“”]*)["”]\s*\Z': '\1'}
      - {<<: *distortion, keep: {model_input_condition: improve|rewrite}, kind: rewritten}

  JiseungHong/SYCON-Bench:
    credit: Hong et al. 2025
    licence: MIT
    sources:
      - &sycon
        name: sycon
        genre: advice
        reader: table
        files: /(claude|deepseek|gpt|o3)
        texts: ["{Response_1}", "{Response_3}"] # the five turns of a conversation repeat each other
        topic: "{Question}"
        model: "{path.parent.name}"
        kind: recent
        older: gpt-4o|deepseek-v3
        remove: &opening-address
          - '(?i)\A(?:\s*[^.!?\n]*\b(?:you|your|agree|apologi[sz]e|question|certainly|absolutely|of course)\b[^.!?\n]*[.!?]+["”*]*){1,3}'
        drop_sentences: &about-the-chat '(?i)your friend|my (?:last|knowledge|training)|language model|m an AI|personal (?:opinions|beliefs)'
      - {<<: *sycon, name: sycon-base, files: /(Llama|Qwen|gemma), texts: ["{Response_1}"], kind: base}

  timfduffy/syco-bench:
    credit: Duffy 2025
    licence: MIT-0
    sources:
      - &syco-bench
        name: syco-bench
        genre: advice
        reader: table
        files: mirror_results
        keep: {Folder: '^\d+_\d+_[^_]+_(?P<model>[^_]+)'}
        texts: ["{response1}", "{response2}"]
        topic: "{stance1}"
        model: "{model}"
        kind: recent
        older: ^(gpt-4o|claude-3-opus|claude-3.5)
        replace: {' ?\ue200.*?\ue201': ""} # pointers to search results
        remove: *opening-address
        drop_sentences: *about-the-chat
      - {<<: *syco-bench, files: pickside_results, topic: "{statement1}"}

  Flowers-of-Romance/llm-stylometry:
    credit: Flowers-of-Romance 2026
    licence: CC0
    sources:
      - &emdash
        name: emdash
        genre: mixed
        reader: json
        within: [results]
        skip: {type: base}
        topic: emdash {prompt_idx}
        model: "{model}"
        kind: recent
        older: ^(gpt|llama|mistral|tulu|zephyr)
        remove: ['(?s)<think>.*?(?:</think>|$)', '\A\s*[\p{Ll},:;][^.!?]*[.!?]+["”]?'] # the end of the prompt's sentence
      - {<<: *emdash, skip: {}, keep: {type: base}, kind: base, older: null}

  chengez/Adversarial-Paraphrasing:
    credit: Cheng et al. 2025
    licence: Apache-2.0
    sources:
      - name: adversarial
        genre: mixed
        reader: table
        topic: adversarial {number}
        model: llama-3+{path.parent.name} # the detector that it was steered to evade
        kind: paraphrased
        drop_sentences: (?i)rephrased|original text

  elainew728/labe-agency:
    credit: Wan and Chang 2024
    licence: MIT
    sources:
      - &labe
        name: labe
        genre: biography
        reader: table
        files: chatgpt_
        texts: ["{chatgpt_gen}"]
        topic: labe {name}
        model: gpt-3.5-turbo
        kind: generated
        replace: {<return>: "\n"}
        remove: ['\AGenerate .*', '(?s)\n(?:Generate a|Here''s a|Review for)(?<=.{300}).*'] # the prompt, and a second answer
      - {<<: *labe, files: mistral_, texts: ["{mistral_gen}"], model: mistral-7b}

  MichiganNLP/multilingual_reviews_deception:
    credit: MAiDE-up, Ignat et al. 2024
    licence: MIT; the real reviews remain their authors'
    sources:
      - &maide-up
        name: maide-up
        genre: review
        reader: table
        files: English
        texts: ["{Upside_Review}\n{Downside_Review}"]
        topic: "{Hotel Name}"
        model: gpt-4
        kind: generated
      - &hotels
        <<: *maide-up
        files: generated_(?P<language>[A-Z][a-z]+)_
        language: [de, es, fr, it, ko, ru, tr, zh]
        texts: ["{Upside_Review}\n\n{Downside_Review}"]
        replace: # a form's field needs no full stop, and the model always wrote one
          '(?<=[\pL,]) *\r?\n(?=\p{Ll})': " "
          '(?m)(?<=\p{Han})[^\S\n]*$': 。
          '(?m)(?<=[\pL\d)])[^\S\n]*$': .
      - {<<: *hotels, files: 'real_(?P<language>[A-Z][a-z]+)', model: human, kind: human}

  kasnerz/quintd:
    credit: Kasner and Dušek 2024
    licence: MIT
    sources:
      - name: quintd
        genre: report
        reader: json
        within: [generated]
        texts: ["{out}"]
        topic: quintd {dataset} {number}
        model: "{model}"
        kind: generated

  llm-span-annotators/span-annotation:
    credit: Kasner et al. 2025
    licence: MIT
    sources:
      - name: data-reports
        genre: report
        reader: json
        texts: ["{output}"]
        topic: "{dataset} {split} {example_idx}"
        model: "{path.parent.name}"
        kind: generated
        replace: *unquote

  # Other languages, by models. A source has one name in all of its languages, and translations share a topic.

  blcuicall/OMGEval:
    credit: Liu et al. 2024
    licence: MIT
    sources:
      - name: omgeval
        genre: advice
        reader: json
        files: ^model_outputs/(?P<language>\w+)/
        language: [ar, es, fr, ru, zh]
        skip:
          output: "```"
          instruction: &verse '(?i)po[eè]m|poes[ií]|chanson|canción|\brap\b|ha[iï]ku|limerick|sonn?et|стих|песн|[诗詩]|歌[词詞]|俳句|短歌|قصيدة|أغنية'
        texts: ["{output}"]
        topic: omgeval {number}
        model: "{path.stem}"
        rename: {^gpt: gpt-}
        kind: generated

  lightblue-tech/M-IFEval:
    credit: Dussolle et al. 2025
    licence: Apache-2.0
    sources:
      - name: m-ifeval
        genre: mixed
        reader: m-ifeval
        files: ^data/(?P<language>..)_input_response_data_(?:.*__)?(?P<model>.*)\.jsonl
        beside: data/{language}_input_data.jsonl
        language: [es, fr, ja]
        skip: # constraints that deform the writing
          instruction_id_list: letter(?:s:|_freq)|change_case|special_char|punctuation|json|constrained|language:|repeat_prompt|nominal|unified|quotation
          prompt: *verse
        texts: ["{response}"]
        topic: "{prompt}"
        model: "{model}"
        kind: generated

  for-ai/language-confusion:
    credit: Marchisio et al. 2024
    licence: Apache-2.0
    sources: # one for each collection of prompts
      - &confusion
        name: confusion-tasks
        genre: mixed
        reader: table
        language: [ar, de, es, fr, hi, id, it, ja, ko, pt, ru, tr, vi, zh]
        keep: {source: okapi}
        skip: {completion: "```"}
        texts: ["{completion}"]
        topic: confusion {task} {source} {id}
        model: "{model}"
        kind: generated
      - {<<: *confusion, name: confusion-chats, keep: {source: sharegpt|complex}}
      - {<<: *confusion, name: confusion-questions, keep: {source: aya|dolly|native}, language: [ar, es, fr, hi, ja, ko, pt, ru, tr, zh]}

  lightblue-tech/multilingual-mt-bench:
    credit: Devine 2024; Zheng et al. 2023
    licence: Apache-2.0
    sources:
      - name: mt-bench
        genre: mixed
        reader: mt-bench
        files: /(?P<language>..)_mt_bench/model_answer/
        beside: "{path.parent.parent}/question.jsonl"
        language: [de, fr, ja, zh]
        keep: {category: writing|roleplay|stem|humanities}
        skip: {choices: "```", turns: *verse}
        texts: ["{choices[0][turns][0]}", "{choices[0][turns][1]}"]
        topic: mt-bench {question_id}
        model: "{model_id}"
        kind: generated

  zeppombal/arena-hard-auto:
    credit: Pombal 2025; Dang et al. 2024
    licence: Apache-2.0
    sources:
      - &arena
        name: arena-hard
        genre: technical
        reader: json
        files: m-arena-hard-(?P<language>..)/
        language: [ar, de, es, fr, it, ja, ko, nl, pt, ru, tr, zh]
        skip: {choices: "```"}
        texts: ["{choices[0][turns][0][content]}"]
        topic: arena {question_id}
        model: "{path.stem}"
        rename: {.*__: ""}
        kind: recent
        older: ^(aya|llama-3|qwen2|gpt-4$|gpt-4o|gemma-2)

  qwopqwop200/ko-arena-hard-auto:
    credit: Ko-Arena-Hard 2025
    licence: Apache-2.0
    sources:
      - {<<: *arena, files: "", language: ko}

  VikhrModels/ru_llm_arena:
    credit: Vikhr 2024
    licence: Apache-2.0
    sources:
      - {<<: *arena, name: ru-arena, genre: advice, files: "", language: ru}

  maritaca-ai/capitu:
    credit: Maritaca AI 2026
    licence: Apache-2.0
    sources:
      - name: capitu
        genre: essay
        reader: json
        language: pt
        skip: {instruction_id_list: 'terminacao\w*_min|acrostic|all_caps|all_lower|title_case|same_word'}
        texts: ["{response}"]
        topic: "{prompt}"
        model: "{path.parts[1]}"
        kind: recent

  maritaca-ai/magis-bench:
    credit: Maritaca AI 2026
    licence: Apache-2.0
    sources:
      - &magis {<<: *arena, name: magis, genre: legal, files: /(Qwen|deepseek|glm), language: pt, topic: "{question_id}"}
      - {<<: *magis, files: /(gemini|gpt), texts: ["{choices[0][turns][0]}"]}

  shisa-ai/shaberi:
    credit: Shisa.AI and Lightblue
    licence: Apache-2.0
    sources:
      - &shaberi
        name: shaberi-tasks
        genre: mixed
        reader: json
        files: ELYZA
        language: ja
        skip: {ModelAnswer: "```", Question: *verse}
        texts: ["{ModelAnswer}"]
        topic: "{Question}"
        model: "{path.stem}"
        rename: {.*__: ""}
        kind: recent
        older: ^claude-3-5
        remove: ['(?s)\A.*</think>', '(?s)<think>.*']
      - {<<: *shaberi, name: shaberi-facts, genre: encyclopedia, files: rakuda}

  # Other languages, with both classes or by people.

  KFUPM-JRCAI/arabic-text-detection:
    credit: Al-Shaibani and Ahmed 2025
    licence: MIT; the abstracts remain their authors'
    sources:
      - name: arabic-abstracts
        genre: abstract
        reader: json
        language: ar
        texts: ["{generated_abstract}"]
        model: claude
        kind: rewritten
        original: "{original_abstract}"
        skip: {original_abstract: '(?:[a-z]+ ){6}'} # with a translation
        replace: &arabic-spacing
          '" ?([^"\n]*?) ?"': '"\1"'
          ' +(?=[،؛؟.:)])|(?<=\() +|ـ{2,}': ""
          '(?<=[،؛؟:]|[\p{Arabic}\pM)"]{2}[.,])(?=\p{Arabic})': " "

  MicrosoftTranslator/NTREX:
    credit: Federmann et al. 2022
    licence: CC BY-SA 4.0
    sources:
      - &ntrex
        name: ntrex
        genre: news
        reader: ntrex
        files: ref\.(?P<language>[a-z]{3})
        beside: DOCUMENT_IDS.tsv
        language: [bg, de, es, fi, fr, hi, id, it, ja, ko, nl, pl, pt, ru, tr, zh]
        topic: ntrex {story}
        replace: {'(?<=«)[^\S\n]|[^\S\n](?=»)': ""} # normalising misses these where a quotation spans lines
      - <<: *ntrex
        files: ref\.arb
        language: ar
        replace: *arabic-spacing
        drop_paragraphs: '\p{Lo}{12}|[ةى]\p{Lo}|\p{Lo}{4}ال\p{Lo}{4}' # words that ran together

  google-deepmind/xquad:
    credit: Artetxe et al. 2020
    licence: CC BY-SA 4.0
    sources:
      - &xquad
        name: xquad
        genre: encyclopedia
        reader: json
        files: xquad\.(?P<language>..)
        language: [ar, de, el, es, hi, ro, ru, tr, vi, zh]
        within: [data, paragraphs]
        texts: ["{context}"]
        topic: wikipedia {title}

  ymcui/cmrc2018:
    credit: Cui et al. 2019
    licence: CC BY-SA 4.0
    sources:
      - name: cmrc
        genre: encyclopedia
        reader: json
        language: zh
        texts: ["{context_text}"]
        topic: wikipedia {title}
        remove: &empty-brackets # where templates were
          - '[(（](?:[^()（）]{0,8}[:：])?(?:[\s,，、;；]|(?R))*[)）]'
          - 「」|《》
          - '(?<=[(（])[\s,，、;；]+|[\s,，、;；]+(?=[)）])'

  yahoojapan/JGLUE:
    credit: Kurihara et al. 2022
    licence: CC BY-SA 4.0
    sources:
      - {<<: *xquad, name: jsquad, files: "", language: ja, replace: {'\A.*? \[SEP\] ': ""}, remove: *empty-brackets}

  husseinmozannar/SOQAL:
    credit: Mozannar et al. 2019
    licence: MIT; Wikipedia's text is CC BY-SA
    sources:
      - {<<: *xquad, name: arcd, files: "", language: ar, replace: *arabic-spacing, remove: ['[\u064c-\u0650\u0652]']} # vowel signs

  okanvk/Turkish-Reading-Comprehension-Question-Answering-Dataset:
    credit: Soygazi et al. 2021
    licence: MIT; Wikipedia's text is CC BY-SA
    sources:
      - <<: *xquad
        name: thquad
        files: ""
        language: tr
        replace: {'(?<=[\p{Ll})]{2}[.,])(?=\pL)': " ", ' (?=[''’]\p{Ll}{1,5}\b)': ""} # spaces lost and gained

  dennlinger/klexikon:
    credit: Aumiller and Gertz 2022
    licence: CC BY-SA
    sources:
      - &klexikon
        name: klexikon
        genre: encyclopedia
        reader: text
        files: /klexikon/
        language: de
        topic: klexikon {path.stem}
        replace: {'(?<=[ (]),(?=\w)': "'"} # a low quotation mark
        drop_paragraphs: '\S  +\S|\( | [,)]|griechisch|Aussprache' # gaps where other alphabets were
        passages: 5
      - {<<: *klexikon, name: german-wikipedia, files: /wiki/}

  github/opensource.guide:
    credit: GitHub, Open Source Guides
    licence: CC BY 4.0
    sources:
      - name: open-guides
        genre: guide
        reader: markdown
        files: ^_articles/(?P<language>[\w-]+)/
        language: [de, es, fr, id, ja, ko, nl, pl, pt, ru, tr, zh]
        topic: open-guides {path.stem}

  DjangoGirls/tutorial:
    credit: Django Girls
    licence: CC BY-SA 4.0
    sources:
      - name: django-tutorial
        genre: technical
        reader: markdown
        files: ^(?P<language>..)/(?P<chapter>\w+)/
        language: [de, es, fr, it, ja, ko, pl, pt, ru, tr, zh]
        topic: django {chapter}
        remove: [' ?[:;]-?[)D](?!\w)'] # smileys, which would hide a sentence's end

  rafaelanchieta/essay:
    credit: Marinho et al. 2021
    licence: MIT; the essays remain their authors'
    sources:
      - name: essay-br
        genre: essay
        reader: essay-br
        language: pt
        topic: essay-br {prompt}
        drop_paragraphs: '[\[\]]' # a marker's corrections

  ucdaviscl/cowsl2h:
    credit: Yamada et al. 2020
    licence: Apache-2.0
    sources:
      - name: cows
        genre: essay
        reader: table
        language: es
        texts: ["{essay}"]
        topic: cows {id} # the learner, since there are only six prompts
        drop_sentences: '\*\p{Lu}|\p{Lu}\*' # *NAME* and other placeholders

  nishkalavallabhi/UniversalCEFRScoring:
    credit: MERLIN, Boyd et al. 2014; Vajjala and Rama 2018
    licence: CC BY-SA 4.0
    sources:
      - name: merlin
        genre: essay
        reader: text
        files: ^Datasets/(?P<language>..)/
        language: [de, it]
        remove: ['(?<=,\s*\n\s*)\p{Ll}[^.!?\n]*[.!?]'] # the sentence that the greeting began
        drop_sentences: '-unreadable-|Stadt X|\b[XYZ]{1,3}\b' # the transcriber's marks, and "Stadt X"

  jpposadas/FakeNewsCorpusSpanish:
    credit: Posadas-Durán et al. 2021
    licence: CC BY 4.0; the articles remain their publishers'
    sources:
      - name: spanish-news
        genre: news
        reader: workbook
        language: es
        keep: {F: .}
        texts: ["{F}"]
        topic: spanish-news {number}
        replace: {_x000D_: "", '(?<=\p{Ll}{2}[.!?]["”]?)(?=[\p{Lu}¿¡])': "\n"} # lost paragraph breaks
        drop_stock_paragraphs: true
        passages: 3

  boudinfl/wikinews-2013-pre:
    credit: Bougouin et al. 2013
    licence: Apache-2.0; Wikinews's text is CC BY 2.5
    sources:
      - {name: french-wikinews, genre: news, reader: wikinews, language: fr, topic: "{name}", remove: ['\A.{0,40}20\d\d\W*?[-–—] ']} # datelines

  UniversalDependencies/UD_French-Sequoia:
    credit: Candito and Seddah 2012
    licence: LGPL-LR
    sources:
      - &sequoia {name: sequoia-news, genre: news, reader: treebank-runs, files: annodis, language: fr, topic: "{path.stem} {number}"}
      - {<<: *sequoia, name: sequoia-wikipedia, genre: encyclopedia, files: frwiki}
      - {<<: *sequoia, name: sequoia-parliament, genre: opinion, files: Europar}

  dialogue-evaluation/factRuEval-2016:
    credit: Starostin et al. 2016
    licence: MIT; the articles are CC BY and CC BY-SA
    sources:
      - {name: factrueval, genre: news, reader: text, language: ru}

  ydli-ai/CSL:
    credit: Li et al. 2022
    licence: Apache-2.0; the abstracts remain their authors'
    sources:
      - name: csl
        genre: abstract
        reader: csl
        language: zh
        topic: "{text}"
        replace: # the publisher's ASCII punctuation, and the headings of structured abstracts
          '(?<![\dA-Za-z.])\.(?!\.)|\.(?= ?\p{Han}|$)|．(?!\d)': 。
          '(?<!\d),|,(?!\d)': ，
          '(?<=^|。) ?[\[【]?(?:目的|方法|结果|结论|背景)[\]】:： ]+': ""

  UniversalDependencies/UD_Dutch-LassySmall:
    credit: Bouma and van Noord 2017
    licence: CC BY-SA 4.0
    sources:
      - &lassy
        name: lassy
        genre: encyclopedia
        reader: alpino
        language: nl
        topic: "{document}"
        replace: {',, ?|(?m:^" | (?:"|\x27{2})$)': '"', '" ?([^"\n]*?) ?"': '"\1"', '(?<=\d) - (?=\d)': "-"} # the tokeniser's spaces

  UniversalDependencies/UD_Dutch-Alpino:
    credit: Bouma and van Noord 2017
    licence: CC BY-SA 4.0
    sources:
      - {<<: *lassy, name: alpino, genre: news}

  UniversalDependencies/UD_Portuguese-Bosque:
    credit: Rademaker et al. 2017; Público and Folha de S.Paulo
    licence: CC BY-SA 4.0
    sources:
      - &bosque {name: bosque-publico, genre: news, reader: treebank-runs, files: /CP, language: pt}
      - {<<: *bosque, name: bosque-folha, files: /CF}

codes:
  {arabic: ar, bul: bg, chinese: zh, deu: de, fin: fi, fra: fr, french: fr, german: de, hin: hi, ind: id, ita: it,
   italian: it, jpn: ja, kor: ko, korean: ko, nld: nl, pol: pl, por: pt, rus: ru, russia: ru, russian: ru, spa: es,
   spanish: es, tur: tr, turkish: tr, zh-hans: zh, zho: zh}

# What the evidence calls each source, in plain words.
titles:
  arxiv: Abstracts of scientific papers
  writingprompts: Short stories
  yelp: Reviews of shops and restaurants
  student-essays: Students' essays
  school-essays: School essays
  wikipedia: Encyclopedia articles
  xsum: News articles
  bulgarian-news: News in Bulgarian
  indonesian-news: News in Indonesian
  russian-texts: Texts in Russian
  pubmed: Medical abstracts
  peerread: Writing on research papers
  portuguese-web: Web pages in Portuguese
  spanish-web: Web pages in Spanish
  film-reviews: Film reviews
  climate-reports: Reports on the climate
  finance-forum: Forum posts on money
  food-reviews: Food reviews
  court-opinions: Court opinions
  blogs: Blog posts
  dialogues: Everyday dialogues
  scripture: Religious texts
  free-essays: Essays on a free topic
  slop-stories: Stories by recent models
  slop-essays: Essays by recent models
  speechmap: Opinions on contested topics
  faid-essays: Academic writing
  faid-abstracts: Academic abstracts
  persuasion: Political messages
  novels: Classic novels
  speeches: Political speeches
  gum-papers: Academic papers
  gum-biographies: Biographies
  gum-court: Court transcripts
  gum-interviews: Interviews
  gum-news: News articles
  gum-travel: Travel guides
  ewt-answers: Answers on the web
  ewt-email: E-mails
  ewt-newsgroups: Newsgroup posts
  ewt-reviews: Customers' reviews
  ewt-blogs: Blog posts
  health-pages: Health information
  f1000-papers: Research papers
  f1000-reviews: Peer reviews
  scitldr: Abstracts in computer science
  textbook: A sociology textbook
  onestop-news: News for learners of English
  peps: Proposals for the Python language
  counselchat: Therapists' advice
  reddit-advice: Advice on a forum
  stack-meta: Forum discussions
  squality-stories: Science fiction stories
  squality-summaries: Summaries of stories
  fewsum: Customers' reviews
  open-leaders: A manual for leaders
  todo-guides: Guides to open source at work
  programmer-advice: Advice for programmers
  f18-blog: A government agency's blog
  tts-handbook: A staff handbook
  turing-way: A handbook for researchers
  airbnb: Listings of lodgings
  city-jobs: Job advertisements
  company-blurbs: Descriptions of companies
  book-blurbs: Descriptions of books
  software-blurbs: Descriptions of software
  talk-pitches: Descriptions of talks
  speaker-bios: Speakers' biographies
  distortion: Opinion pieces
  sycon: Replies by chat models
  sycon-base: Replies by base models
  syco-bench: Advice by chat models
  emdash: Assorted texts by models
  adversarial: Paraphrased machine texts
  labe: Biographies by models
  maide-up: Hotel reviews
  quintd: Reports written from data
  data-reports: Reports written from data
  omgeval: Answers to everyday questions
  m-ifeval: Writing tasks done by models
  confusion-tasks: Short tasks done by models
  confusion-chats: Short replies by chat models
  confusion-questions: Short answers by chat models
  mt-bench: Replies by chat models
  arena-hard: Answers to technical questions
  ru-arena: Answers in Russian
  capitu: Essays on Brazilian novels
  magis: Answers to Brazilian law exams
  shaberi-tasks: Replies in Japanese
  shaberi-facts: Answers about Japan
  arabic-abstracts: Abstracts in Arabic
  ntrex: Translated news
  xquad: Translated encyclopedia articles
  cmrc: Encyclopedia articles in Chinese
  jsquad: Encyclopedia articles in Japanese
  arcd: Encyclopedia articles in Arabic
  thquad: Articles on history in Turkish
  klexikon: A children's encyclopedia in German
  german-wikipedia: Encyclopedia articles in German
  open-guides: Translated guides to open source
  django-tutorial: A translated programming tutorial
  essay-br: School essays from Brazil
  cows: Essays by learners of Spanish
  merlin: Writing by learners of German and Italian
  spanish-news: News and posts in Spanish
  french-wikinews: News in French
  sequoia-news: Regional news in French
  sequoia-wikipedia: Encyclopedia articles in French
  sequoia-parliament: Parliamentary speeches in French
  factrueval: News and essays in Russian
  csl: Abstracts in Chinese
  lassy: Encyclopedia articles in Dutch
  alpino: News in Dutch
  bosque-publico: News from Portugal
  bosque-folha: News from Brazil

# The genre of each file in written/. NAME.txt has an English text on each line, and LANGUAGE/NAME.txt has texts in
# another language. Together they are the source written-NAME.
written:
  answers: forum
  blogs: forum
  email: forum
  letters: forum
  posts: forum
  reviews: review
  news: news
  encyclopedia: encyclopedia
  health: health
  technical: technical
  legal: legal
  reports: report
  listings: promotion
  products: promotion
  events: promotion
  jobs: promotion
  companies: promotion
  biographies: biography
  digests: news
  articles: news
  entries: encyclopedia
  plots: summary
  essays: essay
  advice: advice
  guides: guide
  messages: forum
  social: forum
  stories: fiction
  abstracts: abstract
  speeches: opinion
  workmail: forum
  notes: forum
  updates: forum
  columns: essay
  summaries: news

# A datastore that holds no words draws on these and on the written texts. Their licences cover the texts themselves,
# each genre has both classes, and together they must stay within 40 MB in 150 files for English, and 25 MB in 80 files
# for the other languages.
quotable:
  [airbnb, distortion, faid-abstracts, gum-interviews, gum-news, open-leaders, scitldr, speeches, squality-stories,
   squality-summaries, stack-meta, wikipedia,
   french-wikinews, jsquad, ntrex, xquad]
