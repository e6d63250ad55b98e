<?xml version="1.0" encoding="utf-8"?>
<XnaContent>
  <Asset Type="Quest.Recipe">
    <Amounts><Item><Key>flour</Key><Value>3</Value></Item></Amounts>
    <Steps><Item><Name>chop</Name></Item><Item><Name>boil</Name></Item></Steps>
    <Order>F5 rare 0.1 -4</Order>
  </Asset>
</XnaContent>
