<XnaContent>
  <Asset Type="Monster">
    <name>Troll</name>
    <health>80</health>
    <loot>
      <Item><Reference>#club</Reference></Item>
    </loot>
  </Asset>
  <ExternalReferences>
    <ExternalReference ID="#club">../bin/items/club.xnb</ExternalReference>
  </ExternalReferences>
</XnaContent>
