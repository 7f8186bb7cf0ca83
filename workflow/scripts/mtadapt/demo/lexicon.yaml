# Synthetic and model-written. Every entry is "English | French | German | Chinese".
# The sentences that it makes are no medical advice, and their grammar is only rough.
languages: [en, fr, de, zh]

words:
  person:
    - the woman | la femme | die Frau | 妇女
    - the child | l'enfant | das Kind | 孩子
    - the family | la famille | die Familie | 家庭
    - the team | l'équipe | das Team | 团队
    - the group | le groupe | die Gruppe | 小组
    - the director | la directrice | die Direktorin | 主任
  thing:
    - the cost | le coût | die Ausgabe | 费用
    - the question | la question | die Frage | 问题
    - the method | la méthode | die Methode | 方法
    - the project | le projet | das Projekt | 项目
    - the decision | la décision | die Entscheidung | 决定
    - the change | le changement | die Änderung | 变化
  quality:
    - useful | utile | nützlich | 有用
    - difficult | difficile | schwierig | 困难
    - stable | stable | stabil | 稳定
    - rare | rare | selten | 罕见
    - necessary | nécessaire | notwendig | 必要
    - fast | rapide | schnell | 迅速
    - reliable | fiable | zuverlässig | 可靠
    - weak | faible | schwach | 薄弱
  verb:
    - describes | décrit | beschreibt | 描述
    - accepts | accepte | akzeptiert | 接受
    - refuses | refuse | verweigert | 拒绝
    - explains | explique | erklärt | 解释
    - fears | craint | fürchtet | 担心
    - examines | examine | untersucht | 检查
    - awaits | attend | erwartet | 等待
  period:
    - days | jours | Tagen | 天
    - weeks | semaines | Wochen | 周
    - months | mois | Monaten | 个月
    - years | ans | Jahren | 年

frames:
  - "{person} {verb} {thing}. | {person} {verb} {thing}. | {person} {verb} {thing}. | {person}{verb}{thing}。"
  - "{thing} remains {quality} after {n} {period}. | {thing} reste {quality} après {n} {period}. | {thing} bleibt nach {n} {period} {quality}. | {n}{period}后{thing}仍然{quality}。"
  - "{person} {verb} {thing}, because {thing2} is {quality}. | {person} {verb} {thing}, car {thing2} est {quality}. | {person} {verb} {thing}, weil {thing2} {quality} ist. | 因为{thing2}很{quality}，{person}{verb}{thing}。"
  - "according to {person}, {thing} is not {quality}. | selon {person}, {thing} n'est pas {quality}. | {person} sagt, dass {thing} nicht {quality} ist. | {person}认为{thing}并不{quality}。"

domains:
  general:
    words:
      person:
        - the minister | la ministre | die Ministerin | 部长
        - the bank | la banque | die Bank | 银行
        - the city | la ville | die Stadt | 城市
        - the company | l'entreprise | die Firma | 公司
        - the police | la police | die Polizei | 警方
        - the parliament | le parlement | das Parlament | 议会
      thing:
        - the election | l'élection | die Wahl | 选举
        - the tax | l'impôt | die Steuer | 税收
        - the law | la loi | das Gesetz | 法律
        - the strike | la grève | die Arbeitsniederlegung | 罢工
        - the harvest | la récolte | die Ernte | 收成
        - the bridge | le pont | die Brücke | 桥梁
        - the budget | le budget | das Budget | 预算
        # These five are translated otherwise in medicine.
        - the delivery | la livraison | die Lieferung | 交货
        - the drug | la drogue | die Droge | 毒品
        - the discharge | la décharge | die Entladung | 放电
        - the trial | le procès | das Verfahren | 审判
        - the ward | le quartier | das Viertel | 选区
      place:
        - Paris | Paris | Paris | 巴黎
        - London | Londres | London | 伦敦
        - Geneva | Genève | Genf | 日内瓦
        - Vienna | Vienne | Wien | 维也纳
    frames:
      - "in {place}, {person} announces {thing}. | à {place}, {person} annonce {thing}. | in {place} verkündet {person} {thing}. | {person}在{place}宣布{thing}。"
      - "{thing} costs {n} million euros in {place}. | {thing} coûte {n} millions d'euros à {place}. | {thing} kostet in {place} {n} Millionen Euro. | {thing}在{place}花费{n}百万欧元。"
      - "yesterday {person} criticised {thing} and {thing2}. | hier, {person} a critiqué {thing} et {thing2}. | gestern hat {person} {thing} und {thing2} kritisiert. | 昨天{person}批评了{thing}和{thing2}。"

  # Notices. A {name} is coined from syllables, drawn afresh for each language.
  finance:
    words:
      thing:
        - the rate | le taux | die Quote | 利率
        - the loan | le prêt | das Darlehen | 贷款
        - the reserve | la réserve | die Rücklage | 储备
      syllable:
        - ba | ba | ba | 巴
        - do | do | do | 多
        - fu | fu | fu | 福
        - gi | gi | gi | 吉
        - ka | ka | ka | 卡
        - lo | lo | lo | 洛
        - mu | mu | mu | 木
        - pi | pi | pi | 皮
        - ro | ro | ro | 罗
        - sa | sa | sa | 萨
        - tu | tu | tu | 图
        - vi | vi | vi | 维
        - xo | xo | xo | 索
        - zu | zu | zu | 祖
        - ky | ky | ky | 基
        - wa | wa | wa | 瓦
    frames:
      - "the {name} fund cuts {thing} by {n} %. | le fonds {name} réduit {thing} de {n} %. | der Fonds {name} senkt {thing} um {n} %. | {name}基金将{thing}降低{n}%。"
      - "{person} buys {n} {name} bonds. | {person} achète {n} obligations {name}. | {person} kauft {n} Anleihen von {name}. | {person}购买{n}份{name}债券。"
      - "at {name}, {thing} expires in {n} {period}. | chez {name}, {thing} expire dans {n} {period}. | bei {name} endet {thing} in {n} {period}. | {name}的{thing}在{n}{period}后到期。"

  medical:
    words:
      person:
        - the nurse | l'infirmière | die Pflegerin | 护士
        - the patient | la patiente | die Patientin | 患者
        - the hospital | l'hôpital | das Krankenhaus | 医院
        - the laboratory | le laboratoire | das Labor | 实验室
      thing:
        - the treatment | le traitement | die Behandlung | 治疗
        - the screening | le dépistage | das Screening | 筛查
        - the biopsy | la biopsie | die Biopsie | 活检
        - the vaccine | le vaccin | die Impfung | 疫苗
        - the relapse | la rechute | das Rezidiv | 复发
        - the transplant | la greffe | die Transplantation | 移植
        - the delivery | l'accouchement | die Entbindung | 分娩
        - the drug | le médicament | das Medikament | 药物
        - the discharge | la sortie | die Entlassung | 出院
        - the trial | l'essai | die Studie | 试验
        - the ward | le service | die Station | 病房
      organ:
        - heart | cardiaque | Herz | 心脏
        - kidney | rénale | Nieren | 肾脏
        - liver | hépatique | Leber | 肝脏
        - lung | pulmonaire | Lungen | 肺部
        - skin | cutanée | Haut | 皮肤
        - bone | osseuse | Knochen | 骨骼
        - brain | cérébrale | Hirn | 大脑
        - muscle | musculaire | Muskel | 肌肉
        - bowel | intestinale | Darm | 肠道
        - eye | oculaire | Augen | 眼部
      unit:
        - mg | mg | mg | 毫克
        - µg | µg | µg | 微克
        - 10⁶ cells | 10⁶ cellules | 10⁶ Zellen | 10⁶个细胞

    # A term is a head and an organ. Some organs take another wording of the head.
    terms:
      - usual: "{organ} pain | la douleur {organ} | {organ}schmerz | {organ}疼痛"
      - usual: "{organ} surgery | la chirurgie {organ} | {organ}chirurgie | {organ}手术"
      - usual: "{organ} failure | la défaillance {organ} | {organ}versagen | {organ}衰竭"
        special: "{organ} failure | l'insuffisance {organ} | {organ}insuffizienz | {organ}功能不全"
        organs: [heart, liver]
        # Only text with `rare_terms: true` has these.
        rare_organs: [kidney, lung]
      - usual: "{organ} damage | la lésion {organ} | {organ}schaden | {organ}损伤"
        special: "{organ} injury | la lésion {organ} | {organ}verletzung | {organ}损伤"
        organs: [skin, bone]
        rare_organs: [brain, eye]

    sections:
      H1:
        headings: [Title | Title | Titel | 标题]
        frames:
          - "{term} and {thing}: a study of {n} cases. | {term} et {thing} : étude de {n} cas. | {term} und {thing}: eine Studie mit {n} Fällen. | {term}与{thing}：{n}例研究。"
      ABS:
        headings: [Abstract | Abstract | Zusammenfassung | 摘要]
      INT:
        headings:
          - Background | Contexte | Hintergrund | 背景
          - INTRODUCTION | INTRODUCTION | EINLEITUNG | 引言
        frames:
          - "{term} affects {n} % of adults. | {term} touche {n} % des adultes. | {term} betrifft {n} % der Erwachsenen. | {term}影响{n}%的成年人。"
          - "{term} often complicates {thing}. | {term} complique souvent {thing}. | {term} erschwert oft {thing}. | {term}常使{thing}复杂化。"
        things:
          - the control | la maîtrise | die Bekämpfung | 控制
          - the outcome | le pronostic | die Prognose | 预后
      OBJ:
        headings:
          - Objective | Objectif | Ziel | 目的
          - "Aims: | Objectifs : | Ziele: | 目标："
        frames:
          - "we ask whether {thing} reduces {term}. | nous cherchons si {thing} réduit {term}. | wir fragen, ob {thing} {term} verringert. | 我们探讨{thing}是否减少{term}。"
      MaM:
        headings:
          - Methods | Méthodes | Methoden | 方法
          - MATERIALS AND METHODS | MATERIEL ET METHODES | MATERIAL UND METHODEN | 材料与方法
        frames:
          - "{person} received {n} {unit} for {term}. | {person} a reçu {n} {unit} pour {term}. | {person} erhielt {n} {unit} gegen {term}. | {person}因{term}接受了{n}{unit}。"
          - "we measured {term} after {n} {period}. | nous avons mesuré {term} après {n} {period}. | wir haben {term} nach {n} {period} gemessen. | 我们在{n}{period}后测量了{term}。"
        things:
          - the control | le témoin | die Kontrollgruppe | 对照
          - the outcome | le critère | das Zielkriterium | 终点
      RES:
        headings:
          - Results | Résultats | Ergebnisse | 结果
          - Findings | Résultats | Befunde | 发现
        frames:
          - "{term} decreased in {n} patients. | {term} a diminué chez {n} patients. | {term} nahm bei {n} Patienten ab. | {n}名患者的{term}有所减少。"
          - "{thing} increased {term} by {n} %. | {thing} a augmenté {term} de {n} %. | {thing} erhöhte {term} um {n} %. | {thing}使{term}增加了{n}%。"
        things:
          - the control | le contrôle | die Nachuntersuchung | 复查
          - the outcome | le résultat | das Ergebnis | 结局
      CON:
        headings:
          - Conclusion | Conclusion | Schlussfolgerung | 结论
          - Discussion | Discussion | Diskussion | 讨论
        frames:
          - "{thing} seems {quality} against {term}. | {thing} semble {quality} contre {term}. | {thing} scheint gegen {term} {quality}. | {thing}对{term}似乎很{quality}。"
