# German Credit. The labels follow Grömping's corrected code table (see data/README.md), not the original code book.
# The words are only those of a data dictionary: descriptions, units and labels. The rest constrains counterfactuals.
# The model reads neither sex nor foreign worker status. They are the groups that it is validated on.
format_version: 1
voice:
  outcomes: {bad: had trouble repaying, good: repaid as agreed}  # what the target's values mean
features:
  checking_account:
    kind: category
    description: checking account
    described: true
    ordered: true
    change: up
    levels:
      - {value: A11, label: none, advisable: false}
      - {value: A12, label: overdrawn, advisable: false}
      - {value: A13, label: 0 to 199 DM}
      - {value: A14, label: "200 DM or more, or salary paid in for a year"}
  duration:
    kind: number
    description: loan term
    unit: months
    integer: true
    minimum: 6
    maximum: 72
    step: 3
    change: down
  credit_history:
    kind: category
    description: credit history
    described: true
    change: never
    levels:
      - {value: A30, label: late payments in the past}
      - {value: A31, label: critical account or loans elsewhere}
      - {value: A32, label: no past loans or all repaid}
      - {value: A33, label: current loans paid on time so far}
      - {value: A34, label: all loans at this bank repaid on time}
  purpose:
    kind: category
    description: loan purpose
    change: never
    levels:
      - {value: A40, label: other}
      - {value: A41, label: new car}
      - {value: A42, label: used car}
      - {value: A43, label: furniture or equipment}
      - {value: A44, label: radio or television}
      - {value: A45, label: home appliances}
      - {value: A46, label: repairs}
      - {value: A48, label: vacation}
      - {value: A49, label: retraining}
      - {value: A410, label: business}
  amount:
    kind: number
    description: loan amount
    unit: DM
    integer: true
    minimum: 250
    maximum: 20000
    step: 50
    change: down
  savings:
    kind: category
    description: savings
    described: true
    ordered: true
    change: up
    levels:
      - {value: A61, label: none known, advisable: false}
      - {value: A62, label: under 100 DM, advisable: false}
      - {value: A63, label: 100 to 499 DM}
      - {value: A64, label: 500 to 999 DM}
      - {value: A65, label: "1,000 DM or more"}
  employment:
    kind: category
    description: time in work
    ordered: true
    change: up
    levels:
      - {value: A71, label: unemployed, advisable: false}
      - {value: A72, label: under a year, advisable: false}
      - {value: A73, label: 1 to 3 years}
      - {value: A74, label: 4 to 6 years}
      - {value: A75, label: 7 years or more}
  installment_rate:
    kind: category
    description: repayment share
    change: never
    levels:
      - {value: 4, label: under 20% of spare income}
      - {value: 3, label: 20% to 24% of spare income}
      - {value: 2, label: 25% to 34% of spare income}
      - {value: 1, label: 35% of spare income or more}
  other_debtors:
    kind: category
    description: guarantor or co-applicant
    levels:
      - {value: A101, label: none, advisable: false}
      - {value: A102, label: co-applicant}
      - {value: A103, label: guarantor}
  residence:
    kind: category
    description: time at address
    change: never
    levels:
      - {value: 1, label: under a year}
      - {value: 2, label: 1 to 3 years}
      - {value: 3, label: 4 to 6 years}
      - {value: 4, label: 7 years or more}
  property:
    kind: category
    description: main asset
    change: never
    levels:
      - {value: A121, label: none known}
      - {value: A122, label: car or other}
      - {value: A123, label: savings plan or life insurance}
      - {value: A124, label: real estate}
  age:
    kind: number
    description: age
    described: true
    unit: years
    integer: true
    change: never
  other_plans:
    kind: category
    description: other payment plans
    levels:
      - {value: A141, label: with another bank, advisable: false}
      - {value: A142, label: with a store, advisable: false}
      - {value: A143, label: none}
  housing:
    kind: category
    description: housing
    described: true
    change: never
    levels:
      - {value: A151, label: rent-free}
      - {value: A152, label: rented}
      - {value: A153, label: owned}
  number_credits:
    kind: category
    description: number of loans at this bank
    change: never
    levels:
      - {value: 1, label: "1"}
      - {value: 2, label: 2 or 3}
      - {value: 3, label: 4 or 5}
      - {value: 4, label: 6 or more}
  job:
    kind: category
    description: type of job
    change: never
    levels:
      - {value: A171, label: unemployed or unskilled non-resident}
      - {value: A172, label: unskilled resident}
      - {value: A173, label: skilled employee or official}
      - {value: A174, label: "manager, self-employed or highly qualified"}
  dependants:
    kind: category
    description: dependants
    described: true
    change: never
    levels:
      - {value: 1, label: 0 to 2}
      - {value: 2, label: 3 or more}
  telephone:
    kind: category
    description: telephone
    described: true
    change: never
    levels:
      - {value: A191, label: none}
      - {value: A192, label: in own name}
# Labels for stories and letters in other languages. They are model-written: have a native speaker read them before you rely on them.
translations:
  de:
    verdicts:
      bad: {says: Ihr Kreditantrag wurde abgelehnt, observed: Probleme bei der Rückzahlung}
      good: {says: Ihr Kreditantrag wurde bewilligt, observed: Rückzahlung wie vereinbart}
    features:
      checking_account:
        description: Girokonto
        levels: {A11: keines, A12: überzogen, A13: 0 bis 199 DM, A14: mindestens 200 DM oder Gehaltseingang seit einem Jahr}
      duration: {description: Laufzeit, unit: Monate, unit_one: Monat}
      credit_history:
        description: Bisherige Kredite
        levels:
          A30: in der Vergangenheit verspätet gezahlt
          A31: kritisches Konto oder Kredite bei anderen Banken
          A32: keine früheren Kredite oder alle zurückgezahlt
          A33: laufende Kredite bisher pünktlich bedient
          A34: alle Kredite bei dieser Bank pünktlich zurückgezahlt
      purpose:
        description: Verwendungszweck
        levels:
          A40: Sonstiges
          A41: Neuwagen
          A42: Gebrauchtwagen
          A43: Möbel oder Einrichtung
          A44: Radio oder Fernseher
          A45: Haushaltsgeräte
          A46: Reparaturen
          A48: Urlaub
          A49: Umschulung
          A410: Betrieb
      amount: {description: Kreditbetrag}
      savings:
        description: Ersparnisse
        levels: {A61: keine bekannt, A62: unter 100 DM, A63: 100 bis 499 DM, A64: 500 bis 999 DM, A65: 1.000 DM oder mehr}
      employment:
        description: Dauer der Beschäftigung
        levels: {A71: arbeitslos, A72: unter einem Jahr, A73: 1 bis 3 Jahre, A74: 4 bis 6 Jahre, A75: 7 Jahre oder mehr}
      installment_rate:
        description: Anteil der Rate am verfügbaren Einkommen
        levels: {4: unter 20 %, 3: 20 bis 24 %, 2: 25 bis 34 %, 1: 35 % oder mehr}
      other_debtors:
        description: Bürge oder Mitantragsteller
        levels: {A101: keiner, A102: Mitantragsteller, A103: Bürge}
      residence:
        description: Wohndauer an der Anschrift
        levels: {1: unter einem Jahr, 2: 1 bis 3 Jahre, 3: 4 bis 6 Jahre, 4: 7 Jahre oder mehr}
      property:
        description: Größter Vermögenswert
        levels: {A121: keiner bekannt, A122: Auto oder Sonstiges, A123: Sparvertrag oder Lebensversicherung, A124: Immobilie}
      age: {description: Alter, unit: Jahre, unit_one: Jahr}
      other_plans:
        description: Weitere Ratenkredite
        levels: {A141: bei einer anderen Bank, A142: bei einem Händler, A143: keine}
      housing:
        description: Wohnsituation
        levels: {A151: mietfrei, A152: zur Miete, A153: Wohneigentum}
      number_credits:
        description: Zahl der Kredite bei dieser Bank
        levels: {1: "1", 2: 2 oder 3, 3: 4 oder 5, 4: 6 oder mehr}
      job:
        description: Art der Tätigkeit
        levels:
          A171: arbeitslos oder ungelernt ohne Wohnsitz im Inland
          A172: ungelernt mit Wohnsitz im Inland
          A173: Fachkraft oder verbeamtet
          A174: Führungskraft, selbstständig oder hoch qualifiziert
      dependants:
        description: Unterhaltsberechtigte Personen
        levels: {1: 0 bis 2, 2: 3 oder mehr}
      telephone:
        description: Telefonanschluss
        levels: {A191: keiner, A192: auf den eigenen Namen}
  fr:
    verdicts:
      bad: {says: votre demande de prêt a été refusée, observed: difficultés de remboursement}
      good: {says: votre demande de prêt a été acceptée, observed: remboursement comme convenu}
    features:
      checking_account:
        description: compte courant
        levels: {A11: aucun, A12: à découvert, A13: de 0 à 199 DM, A14: au moins 200 DM ou salaire versé depuis un an}
      duration: {description: durée du prêt, unit: mois}
      credit_history:
        description: historique de crédit
        levels:
          A30: retards de paiement par le passé
          A31: compte à risque ou prêts dans d’autres banques
          A32: aucun prêt antérieur ou tous remboursés
          A33: prêts en cours remboursés sans retard à ce jour
          A34: tous les prêts de cette banque remboursés sans retard
      purpose:
        description: objet du prêt
        levels:
          A40: autre
          A41: voiture neuve
          A42: voiture d’occasion
          A43: meubles ou équipement
          A44: radio ou télévision
          A45: électroménager
          A46: réparations
          A48: vacances
          A49: reconversion
          A410: entreprise
      amount: {description: montant du prêt}
      savings:
        description: épargne
        levels: {A61: aucune connue, A62: moins de 100 DM, A63: de 100 à 499 DM, A64: de 500 à 999 DM, A65: 1 000 DM ou plus}
      employment:
        description: ancienneté dans l’emploi
        levels: {A71: sans emploi, A72: moins d’un an, A73: de 1 à 3 ans, A74: de 4 à 6 ans, A75: 7 ans ou plus}
      installment_rate:
        description: part des mensualités dans le revenu disponible
        levels: {4: moins de 20 %, 3: de 20 à 24 %, 2: de 25 à 34 %, 1: 35 % ou plus}
      other_debtors:
        description: garant ou coemprunteur
        levels: {A101: aucun, A102: coemprunteur, A103: garant}
      residence:
        description: ancienneté à l’adresse
        levels: {1: moins d’un an, 2: de 1 à 3 ans, 3: de 4 à 6 ans, 4: 7 ans ou plus}
      property:
        description: bien principal
        levels: {A121: aucun connu, A122: voiture ou autre, A123: plan d’épargne ou assurance vie, A124: bien immobilier}
      age: {description: âge, unit: ans, unit_one: an}
      other_plans:
        description: autres crédits en cours
        levels: {A141: auprès d’une autre banque, A142: auprès d’un magasin, A143: aucun}
      housing:
        description: logement
        levels: {A151: à titre gratuit, A152: locataire, A153: propriétaire}
      number_credits:
        description: nombre de prêts dans cette banque
        levels: {1: "1", 2: 2 ou 3, 3: 4 ou 5, 4: 6 ou plus}
      job:
        description: type d’emploi
        levels:
          A171: sans emploi, ou emploi non qualifié sans résidence dans le pays
          A172: emploi non qualifié avec résidence dans le pays
          A173: emploi qualifié ou fonctionnaire
          A174: cadre, activité indépendante ou emploi hautement qualifié
      dependants:
        description: personnes à charge
        levels: {1: de 0 à 2, 2: 3 ou plus}
      telephone:
        description: téléphone
        levels: {A191: aucun, A192: à votre nom}
