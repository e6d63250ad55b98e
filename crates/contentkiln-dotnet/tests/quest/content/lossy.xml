<?xml version="1.0" encoding="utf-8"?>
<XnaContent xmlns:Generic="System.Collections.Generic">
  <Asset Type="Quest.Lossy">
    <Prices>
      <Item><Key>ale</Key><Value><Low>1</Low><High>2</High></Value></Item>
      <Currency>gold</Currency>
    </Prices>
    <Flags><Item>open</Item></Flags>
    <Evens><Item>2</Item><Item>4</Item></Evens>
    <Bag><Item><Name>x</Name></Item></Bag>
  </Asset>
</XnaContent>
