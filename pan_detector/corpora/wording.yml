# What chat models say around an answer, as regular expressions that ignore case. Both classes lose such paragraphs.
# A `preamble` opens a text, `chat` is a refusal or the model's talk of itself anywhere, and an `afterword` is at the end.
ar:
  preamble: 'بالطبع|بالتأكيد|طبع[اً]+\b|حسن[اً]+\b|بكل (?:سرور|تأكيد)|إليك|فيما يلي|يسعدني|سؤال (?:رائع|جيد|ممتاز)'
  chat: نموذج (?:لغ|ذكاء)|(?:كمساعد|أنا|بصفتي) (?:مساعد )?ذكاء|^\W*(?:(?:أنا )?آسف|عذر[اً]+|أعتذر)|لا (?:يمكنني|أستطيع) (?:تقديم|توفير|الوصول|مساعدت|المساعدة)
  afterword: (?:آمل|أتمنى|أرجو) أن|لا تتردد|أخبرني|إخباري|هل (?:تريد|تود|ترغب)|إذا كان(?:ت)? لديك
de:
  preamble: '(?:natürlich|klar|sicher|gerne?|selbstverständlich|okay|absolut)[,!.]|hier (?:ist|sind)\b|gerne? (?:helfe|erkläre|erstelle)|ich (?:kann|helfe) (?:dir|ihnen)|(?:das ist eine )?(?:sehr )?(?:gute|interessante) Frage'
  chat: \bals (?:eine? )?(?:KI|künstliche Intelligenz|Sprachmodell)\b|\bich bin (?:nur )?eine? (?:KI|künstliche|Sprachmodell)|^\W*(?:es tut mir leid|entschuldigung|leider kann ich|ich kann (?:leider )?(?:keine|nicht))
  afterword: ich hoffe,? (?:das|dies)|lass(?:en Sie)? (?:es )?mich wissen|weitere (?:Fragen|Hilfe)|(?:möchten Sie|möchtest du), dass ich
es:
  preamble: '(?:claro|por supuesto|desde luego|con gusto|perfecto|entendido|absolutamente)\b|aquí (?:tienes?|te|le|está|hay|va)|a continuación|(?:excelente|buena) pregunta'
  chat: \b(?:como|soy) (?:una? )?(?:modelo de (?:lenguaje|IA|intel)|IA\b|inteligencia artificial|asistente (?:de IA|virtual|de intel))|^\W*(?:lo siento|lamento|disculpa|lamentablemente,? no (?:puedo|tengo)|no puedo (?:proporcionar|ayudar|crear))
  afterword: espero que (?:est[eoa]|te|le|disfrut)|no dudes? en|házmelo saber|avísame|si (?:necesitas?|tienes? (?:alguna|más))|¿(?:te|le) gustaría
fr:
  preamble: '(?:bien sûr|certainement|absolument|d''accord|avec plaisir|bien entendu)\b|voici\b|(?:excellente|bonne) question'
  chat: \b(?:en tant qu(?:e |')|je suis (?:une? )?)(?:IA\b|intelligence artificielle|modèle (?:de lang|d'IA)|assistant (?:virtuel|IA))|^\W*(?:(?:je suis )?désolée?|je m'excuse|je ne (?:peux|suis) pas (?:fournir|vous|en mesure))
  afterword: j'espère que (?:ce|vous)|n'hésite[sz]? pas à (?:me|demander|poser)|(?:faites|fais)-(?:le-)?moi savoir|si vous avez (?:d'autres|besoin)|(?:souhaitez|voulez)-vous que
hi:
  preamble: ज़?रूर|ज़रूर|बिल्कुल|निश्चित रूप से[,!]|यहा[ँं] (?:कुछ|एक)
  chat: भाषा मॉडल|^\W*(?:मुझे खेद|क्षमा कर|माफ़? क)
  afterword: मुझे (?:आशा|उम्मीद) है|मुझे बताएं
id:
  preamble: '(?:tentu(?: saja)?|baik(?:lah)?)[,!.]|berikut (?:adalah|ini)'
  chat: sebagai (?:model bahasa|AI\b|asisten)|^\W*(?:mohon )?maaf
  afterword: semoga (?:ini )?(?:membantu|bermanfaat)|beri tahu saya
it:
  preamble: '(?:certo|certamente|assolutamente|naturalmente|sicuramente|volentieri)[,!.]|ecco\b|di seguito|(?:ottima|bella) domanda'
  chat: \b(?:come|in quanto|sono) (?:un['a]? ?)?(?:IA\b|AI\b|intelligenza artificiale|modello (?:di )?lingu|assistente virtuale)|^\W*(?:mi (?:dispiace|scuso)|purtroppo,? non (?:posso|sono in grado))
  afterword: spero che (?:quest|ti)|fammi sapere|non esitare a|se hai (?:altre|ulteriori|bisogno)
ja:
  preamble: 'もちろん(?:です|[、！!])|はい[、。！]|承知|了解|かしこまり|わかりました|以下[はにの]|.{0,80}(?:(?:説明|紹介|提案|解説|作成|回答)(?:いた)?し(?:ます|ました)|以下に\w+ます)[。:：]\s*$|.{0,10}質問ですね'
  chat: (?:AI|人工知能|言語モデル|アシスタント)(?:として(?:、|は|の私)|なので|であるため)|私はAI|^\W*(?:申し訳(?:ありません|ござい)|すみませんが|ごめんなさい)
  afterword: (?:参考|お役|助け)に(?:な|立て)れば|お知らせください|教えてください|お気軽に|いかがでし(?:ょう|た)か|ご質問|お申し付け
ko:
  preamble: '물론(?:입니다|이죠|이에요|이지요)|네[,.!]|알겠습니다|좋(?:습니다|아요)[,.!]|(?:다음|아래)[은는] |.{0,100}드리겠습니다\W*$|.{0,10}(?:좋은|흥미로운) 질문'
  chat: (?:AI|인공지능|언어 모델)(?:로서|으로서|이기 때문)|저는 (?:AI|인공지능)|^\W*(?:죄송(?:합니다|하지만)|미안하지만)
  afterword: 도움이 되(?:었|길|기를|셨)|(?:알려|말씀해|질문해|문의해) ?주(?:세요|시면|십시오)|궁금한 (?:점|사항)|추가 질문
nl:
  preamble: '(?:natuurlijk|zeker|uiteraard|absoluut|oké)[,!.]|hier (?:is|zijn|volgt)\b|hieronder|goede vraag'
  chat: \b(?:als|ik ben) (?:een )?(?:AI\b|taalmodel|kunstmatige intelligentie)|^\W*(?:sorry|het spijt me|(?:mijn )?excuses|helaas kan ik)
  afterword: ik hoop dat (?:dit|deze)|laat (?:het )?(?:me|mij) (?:\w+ )?weten|(?:meer|verdere|andere) vragen
pt:
  preamble: '(?:claro|com certeza|certamente|com prazer|entendido|perfeito)[,!.]|aqui (?:está|estão|vai|vão)|(?:segue|abaixo)\b|(?:ótima|excelente|boa) pergunta'
  chat: \b(?:como|sou) (?:uma? )?(?:modelo de (?:linguagem|IA)|IA\b|inteligência artificial|assistente (?:de IA|virtual|de intel))|^\W*(?:desculpe|sinto muito|lamento|peço desculpas|infelizmente,? (?:eu )?não (?:posso|tenho))
  afterword: espero que (?:is[st]o|es[st][ea]|goste|ajude)|sinta-se à vontade|me avise|avise-me|se (?:você )?(?:precisar|tiver (?:mais|alguma))|gostaria que eu
ru:
  preamble: '(?:конечно|разумеется|безусловно|хорошо|отлично)[,!.]|вот\b|с удовольствием|ниже (?:привед|представл)|(?:отличный|хороший|интересный) вопрос'
  chat: \b(?:как|я)\W+(?:ИИ\b|искусственный интеллект|языковая модель|(?:виртуальный|текстовый) (?:помощник|ассистент))|^\W*(?:извините|простите|прошу прощения|к сожалению, (?:я|у меня)|я не могу)
  afterword: надеюсь,? (?:что )?(?:эт|вам)|дайте (?:мне )?знать|если у (?:вас|тебя) (?:есть|возникнут|остались)|не стесняйтесь|обращайтесь[.!]
tr:
  preamble: '(?:tabii(?: ki)?|elbette|kesinlikle|tamam)[,!.]|[İi]şte\b|aşağıda\b|(?:harika|güzel) (?:bir )?soru'
  chat: (?:yapay zek[aâ]|dil modeli|asistanı?) (?:modeli )?(?:olarak|olduğum)|^\W*(?:üzgünüm|özür dilerim|maalesef)
  afterword: umarım|başka (?:bir )?soru|çekinme|bana bildir
vi:
  preamble: '(?:chắc chắn(?: rồi)?|tất nhiên(?: rồi)?|vâng)[,!.]|(?:dưới|sau) đây là'
  chat: mô hình ngôn ngữ|^\W*(?:tôi )?xin lỗi
  afterword: hy vọng (?:điều|những|thông tin)|cho tôi biết
zh:
  preamble: '当然(?:可以|[，,！!。])|好的[，,！!。]|没问题|以下是|下面是|很高兴|.{0,8}(?:好|有趣)的?问题'
  chat: (?:作为|我是|我只是)一?[个名款]?(?:AI|人工智能|语言模型|文本)|^\W*(?:很|非常)?(?:抱歉|对不起)|我(?:无法|不能)(?:提供|访问|直接)
  afterword: 希望(?:这|以上|对|能|你|您)|请(?:随时)?告诉我|随时(?:提问|联系|问)|如果[你您](?:还)?有(?:任何|其他|更多)
