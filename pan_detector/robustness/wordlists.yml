# Model-written word lists. An underscore is a space.
british: >
  aging:ageing airplane:aeroplane aluminum:aluminium armor:armour artifact:artefact artifacts:artefacts behavior:behaviour
  behaviors:behaviours behavioral:behavioural canceled:cancelled catalog:catalogue center:centre centers:centres
  centered:centred color:colour colors:colours colored:coloured colorful:colourful counselor:counsellor cozy:cosy
  defense:defence dialog:dialogue endeavor:endeavour endeavors:endeavours enrollment:enrolment favor:favour favored:favoured
  favorable:favourable favorite:favourite fiber:fibre flavor:flavour flavors:flavours fueled:fuelled fulfill:fulfil
  fulfillment:fulfilment gray:grey harbor:harbour honor:honour honored:honoured humor:humour jewelry:jewellery
  kilometers:kilometres labeled:labelled labor:labour liter:litre maneuver:manoeuvre math:maths meters:metres
  modeled:modelled modeling:modelling mold:mould mom:mum neighbor:neighbour neighbors:neighbours neighborhood:neighbourhood
  neighboring:neighbouring odor:odour offense:offence pediatric:paediatric program:programme programs:programmes
  rumor:rumour rumors:rumours savor:savour signaling:signalling skeptical:sceptical skepticism:scepticism skillful:skilful
  theater:theatre toward:towards traveled:travelled traveler:traveller travelers:travellers traveling:travelling
  tumor:tumour tumors:tumours vapor:vapour vigor:vigour
synonyms: >
  ability:capacity/power able:fit achieve:reach/attain additionally:also/besides aim:goal allow:let/permit allows:lets/permits
  almost:nearly also:too/likewise although:though/while amount:quantity answer:reply approach:method/way area:region/field
  areas:regions/fields argue:claim/contend ask:inquire aspects:sides/facets attention:notice bad:poor because:since/as
  become:grow/turn begin:start believe:think/feel benefit:gain benefits:gains/perks best:finest better:finer big:large
  build:construct business:firm/trade but:yet buy:purchase cause:trigger challenge:hurdle challenges:hurdles/trials
  change:shift/alter changes:shifts children:kids/youngsters choose:pick/select clear:plain common:usual community:group
  companies:firms company:firm complex:intricate concern:worry concerns:worries conclusion:closing consider:weigh
  continue:keep_on country:nation countries:nations create:make/build critical:key crucial:vital/key current:present
  decision:ruling/choice demonstrate:show despite:in_spite_of develop:grow/form development:growth different:distinct/unlike
  difficult:hard/tough easy:simple effect:result effective:useful effects:results efforts:attempts end:finish
  enhance:boost/improve enough:sufficient ensure:assure entire:whole especially:notably essential:needed/vital
  example:instance expected:predicted experience:exposure explore:examine fast:quick finally:lastly find:locate/discover
  findings:results focus:stress found:discovered furthermore:moreover/also get:obtain give:grant/offer goal:aim goals:aims
  good:fine/decent great:grand group:set growth:rise happy:glad hard:tough help:aid/assist helps:aids high:elevated
  however:still/yet huge:vast idea:notion ideas:notions impact:effect important:key/weighty improve:better include:cover
  including:such_as increase:raise/rise individuals:people information:data issue:matter issues:matters job:post/task
  keep:retain knowledge:learning lack:want large:big/sizable lead:guide learn:study little:small look:glance main:chief
  major:big make:create many:numerous/plenty_of method:technique methods:techniques money:cash moreover:besides
  necessary:needed need:require new:fresh/novel numerous:many offer:give often:frequently old:aged only:just/merely
  opinion:view opportunity:chance opportunities:chances overall:in_all paper:article part:portion particularly:notably
  people:persons/folks perhaps:maybe place:spot plan:scheme possible:feasible potential:possible problem:trouble
  problems:troubles process:procedure propose:suggest provide:give/supply provides:gives/supplies quickly:fast
  really:truly reason:cause recent:late reduce:cut/lower require:need research:study result:outcome results:outcomes
  role:part said:stated/remarked several:a_few show:reveal shows:reveals significant:notable/major significantly:notably
  simple:plain situation:case skills:abilities small:little/minor society:community specific:particular start:begin
  strong:sturdy students:pupils/learners study:survey success:triumph support:back system:scheme therefore:so/thus
  things:matters think:believe thus:so try:attempt understand:grasp unique:singular use:employ used:employed using:employing
  usually:normally valuable:precious various:diverse/sundry very:really/quite view:outlook vital:key want:wish way:manner
  ways:means while:whereas whole:entire work:labor world:globe
misspellings: >
  a:an about:abotu accommodate:accomodate achieve:acheive across:accross address:adress after:afther again:agian
  against:agianst all:al almost:allmost already:allready also:aslo although:altough always:allways among:amoung and:adn/nad
  another:anohter apparent:apparant argument:arguement around:arround available:availible basically:basicly because:becuase/becasue
  been:bene before:befor beginning:begining being:beeing believe:beleive benefit:benifit benefits:benifits between:beetween
  business:buisness can:cna certain:certian coming:comming committee:commitee community:comunity completely:completly
  conclusion:conclussion could:coudl decision:desicion definitely:definately development:developement different:diffrent
  difficult:dificult during:durring easily:easly education:educaton environment:enviroment especially:especialy
  essential:essencial example:exemple existence:existance experience:experiance finally:finaly first:frist for:fro
  foreign:foriegn friend:freind from:form/fomr further:futher government:goverment great:graet have:ahve/hvae however:howver
  immediately:immediatly important:importent independent:independant individuals:induviduals information:infomation
  interest:intrest into:inot its:it's just:jsut knowledge:knowlege language:langauge like:liek little:littel lose:loose
  make:amke many:mnay more:moer most:msot necessary:neccessary not:nto occurred:occured often:offen only:onyl
  opinion:oppinion opportunity:oppurtunity other:otehr people:poeple/peopel possible:posible probably:probaly problem:probelm
  process:proccess provide:provid really:realy receive:recieve recommend:reccomend research:reserach said:siad school:shcool
  separate:seperate should:shoud significant:signifigant similar:similiar society:soceity some:soem students:studnets
  success:sucess successful:succesful such:sucha technology:technolgy than:then that:taht/tht the:teh/hte their:thier/there
  there:their therefore:therefor these:theese they:tehy think:thikn this:tihs through:throught time:tiem together:togehter
  truly:truely until:untill useful:usefull using:useing very:vrey was:wsa were:where what:waht when:wehn whether:wether
  which:wich/whcih while:whiel will:wil with:wiht/wtih without:withotu work:wrok world:wolrd would:woudl writing:writting
